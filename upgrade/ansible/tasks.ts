import { gzipSync } from "node:zlib";
import type { HostScript } from "../model/fleet.ts";

/** What takes a script to a host, and the files that it needs beside the playbook. */
export interface Tasks {
  readonly tasks: readonly object[];
  readonly files?: Readonly<Record<string, string>>;
}

const IS_WINDOWS =
  "(ansible_shell_type | default('') in ['powershell', 'cmd'] or ansible_connection | default('') is search('winrm|psrp'))";
/** `--limit` with this host's name would take in the others of that group. */
const IS_ALSO_GROUP = "groups.get(inventory_hostname, []) | difference([inventory_hostname])";

const POSIX_SURVEY = `echo "kernel=$(uname -s)"; [ ! -r /etc/os-release ] || . /etc/os-release; echo "os=$NAME"`;

export const SURVEY: Tasks = {
  tasks: [
    {
      "ansible.builtin.raw":
        `{% if ${IS_ALSO_GROUP} %}echo kernel=unknown; echo ambiguous=yes` +
        `{% elif ${IS_WINDOWS} %}echo kernel=Windows{% else %}${piped(POSIX_SURVEY, "/bin/sh -s")}{% endif %}`,
    },
  ],
};

/** `raw` needs neither Python nor room on the disk, and so reaches a host that is in trouble. */
export function tasksFor(script: HostScript): Tasks {
  // Windows allows no command line that long, and `script` needs no collection there.
  if (script.isPowerShell)
    return { tasks: [{ "ansible.builtin.script": "belay.ps1", become: false }], files: { "belay.ps1": script.text } };
  const command = `env BELAY_HOST={{ inventory_hostname | quote }} ${script.command("")}`;
  return { tasks: [{ "ansible.builtin.raw": piped(script.text, command), become: "{{ belay_become }}" }] };
}

/** Packed, so that neither Jinja nor a login shell finds anything of its own in the text. */
function piped(text: string, command: string): string {
  return `echo ${gzipSync(text).toString("base64")} | base64 -d | gzip -dc | ${command}`;
}
