/** Any text as one word of a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** ASCII text as a string of PowerShell's. */
export function powerShellText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
