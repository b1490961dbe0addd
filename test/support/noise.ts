/** A number from 0 to 1 that looks random, and depends on `seed` alone. */
export const noise = (seed: number) => Math.abs(Math.sin(seed * 12.9898) * 43758.5453) % 1
