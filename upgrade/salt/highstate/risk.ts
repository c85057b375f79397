/** Something that a host's runs would do on the target. Hosts that need the same remedy have the same `key`. */
export interface Risk {
  readonly key: string;
  /** Two halves of a sentence. */
  readonly harm: string;
  readonly remedy: string;
}
