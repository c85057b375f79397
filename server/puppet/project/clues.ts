/** `grep [p]uppet` counts too. */
const CLUE = /p]?uppet|openvox|autosign|ruby\.exe|-Name ruby|^firewall(chain)?$/i;
/** Where the word is only part of a source, a fact's name, a web address or a banner. */
const NOISE = /puppet:\/\/|puppet_\w|https?:\/\/[^/\s]+|puppetlabs[-/](?!bin|puppet)|\b(by|with|via|through) puppet/gi;

/**
 * Whether text could have a part in any finding. Most modules hold no such text, and compiling them on every branch
 * would take nearly all of a check's time.
 */
export function holdsClue(text: string): boolean {
  return CLUE.test(text) && CLUE.test(text.replace(NOISE, ""));
}

/** The same for a script, a template or data, in which comments don't count. */
export function fileHoldsClue(text: string): boolean {
  return CLUE.test(text) && holdsClue(text.replace(/^[ \t]*(<%-? ?)?#.*/gm, ""));
}
