import snippets from "../../../snippets/ansible.json" with { type: "json" };
import { play } from "./play.ts";

/** Each snippet as a playbook, with its placeholders' defaults. Tasks are followed by one more that needs the host. */
export const SNIPPET_PLAYS = Object.fromEntries(
  Object.entries(snippets).map(([title, { body, description }]) => {
    const text = body.join("\n").replace(/\$\{\d+:([^}]*)\}/g, "$1");
    return [title, description.startsWith("Play") ? text : play(`${text}\n- ping:`)];
  }),
);
