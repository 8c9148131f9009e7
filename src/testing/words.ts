import { printable } from '../text/printable.js';

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function oneLine(text: string): string {
  return printable(text).replaceAll('\n', ' ');
}
