import { snippetsIn } from "../../support/snippets.ts";
import { play } from "./play.ts";

/** Each snippet as a playbook. Tasks are followed by one more that needs the host. */
export const SNIPPET_PLAYS = Object.fromEntries(
  Object.entries(snippetsIn("ansible.json")).map(([title, text]) => [
    title,
    /^ {2}hosts:/m.test(text) ? text : play(`${text}- ping:`),
  ]),
);
