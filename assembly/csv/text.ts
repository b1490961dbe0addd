import { get } from '../memory'
import { ENDS, TEXT } from './layout'

export const TAB: i32 = 0x09
export const LF: i32 = 0x0a
export const CR: i32 = 0x0d
export const SPACE: i32 = 0x20
export const QUOTE: i32 = 0x22
export const MINUS: i32 = 0x2d
export const ZERO: i32 = 0x30

export function byteAt(position: i32): i32 {
  return get<u8>(TEXT, position)
}

export function fieldStart(field: i32): i32 {
  return get<i32>(ENDS - 4, field) + 1
}

/** The position after a field's last byte, leaving out the CR of a CRLF. */
export function fieldEnd(field: i32): i32 {
  const separator = get<i32>(ENDS, field)
  return separator - <i32>(<i32>load<u16>(TEXT - 1 + <usize>separator) === (CR | (LF << 8)))
}
