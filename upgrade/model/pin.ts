/** A line of a host's settings that ties it to a version, and what it becomes when it moves with the packages. */
export interface PinChange {
  readonly file: string;
  readonly line: number;
  /** The repo section that the line is in, if any. */
  readonly section?: string;
  readonly from: string;
  readonly to: string;
}

/** The host's own text: escape it wherever it is shown. */
export function describePinChange({ file, line, section, from, to }: PinChange): string {
  return `In ${file}, line ${line}, "${from}"${section ? ` of [${section}]` : ""} becomes "${to}".`;
}
