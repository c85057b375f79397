import type { Rule } from "../../model/rule.ts";
import { TOO_DEEP } from "../syntax/lexer.ts";
import type { Manifest } from "../syntax/parse.ts";

export const syntax: Rule<{ path: string; manifest: Manifest }> = {
  id: "puppet/syntax",
  severity: "error",
  summary: "Puppet can't parse this manifest.",
  explanation: `
    No catalog compiles for any node that loads the file, so those hosts get no change until it is mended.

    Like \`puppet parser validate\`, Belay reports a file's first fault, since later ones often only follow from it.
    It still reads the rest of the file for the other rules. A note says where code passes one of Belay's limits.`,
  basis: "Tests compare Belay's verdicts with those of Puppet's own parser, on real modules and on mutations of them.",
  fixable: false,
  bad: {
    "manifests/site.pp": `
      service { 'nginx':
        ensure => running
        enable => true,
      }`,
  },
  good: {
    "manifests/site.pp": `
      service { 'nginx':
        ensure => running,
        enable => true,
      }`,
  },

  check: ({ path, manifest }) =>
    manifest.faults.slice(0, 1).map(({ start, end, message }) => ({
      at: { path, start, end },
      message,
      severity: message === TOO_DEEP ? "info" : undefined,
    })),
};
