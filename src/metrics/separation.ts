// Whether one threshold parts the classes, but for rows that lie on it. No logistic fit then exists.

import { type Fold, lastPointWhere } from './fold.js'

/** The highest and lowest score of the negatives, and then of the positives. */
type Extents = [highest: number, lowest: number][]

export const separationFold: Fold<boolean, Extents> = {
  of: (points) =>
    [points.fp, points.tp].map((running) => {
      const { size, thresholds } = points
      if (running[size] === running[0]) return [-Infinity, Infinity]
      const first = lastPointWhere(points, (point) => running[point] === running[0]) + 1
      const last = lastPointWhere(points, (point) => running[point] < running[size]) + 1
      return [thresholds[first], thresholds[last]]
    }),
  join: (upper, lower) =>
    upper.map(([highest, lowest], side) => [
      Math.max(highest, lower[side][0]),
      Math.min(lowest, lower[side][1]),
    ]),
  finish: ([negatives, positives]) => negatives[0] <= positives[1] || positives[0] <= negatives[1],
}
