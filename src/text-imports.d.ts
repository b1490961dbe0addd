// The build inlines these files as strings.

declare module '*.css' {
  const text: string
  export default text
}

declare module '*.csv' {
  const text: string
  export default text
}

declare module '#worker-script' {
  const text: string
  export default text
}
