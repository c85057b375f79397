import { UNKNOWN } from "../../base/text/unknown.ts";
import type { Command } from "../../syntax/commands/read.ts";
import type { Resource } from "../evaluate/catalog.ts";
import { declarationsOf } from "../run/agent.ts";
import type { RunRule } from "../run/rule.ts";
import type { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";

const LONE_STAR = /^[ \t]*\*[ \t]*$/m;
const SWITCHED_ON = /^[ \t]*autosign[ \t]*=[ \t]*["']?true["']?[ \t]*$/m;
const AUGEAS_ON = /^\s*set\s+(\S*\/)?autosign\s+["']?true["']?\s*$/m;
/** The public modules that set up a server, and their parameters. Where their code is in the tree, it is followed. */
const SERVER_CLASS = /^(puppet|puppet::server|puppet::master|puppetserver)$/;

export const autosignAll: RunRule = {
  id: "puppet/autosign-all",
  severity: "warning",
  summary: "The server signs every certificate request.",
  explanation: `
    Anything that can reach the server gets a certificate for any unused name, and then that node's catalog, with the
    secrets in it.

    It fires on \`autosign = true\` and on a line of the autosign list that is only \`*\`, whether a file, a line, a
    setting or a command writes it. Domain globs and policy scripts are quiet.`,
  fixable: false,
  bad: {
    "manifests/site.pp": `
      file { '/etc/puppetlabs/puppet/autosign.conf':
        content => "*\\n",
      }`,
  },
  good: {
    "manifests/site.pp": `
      file { '/etc/puppetlabs/puppet/autosign.conf':
        content => "*.build.example.com\\n",
      }`,
  },

  clue: /autosign/,
  concerns: ({ resource }) =>
    [resource.title, ...[...resource.settings.keys()].flatMap((it) => resource.texts(it))].some((it) =>
      it.includes("autosign"),
    ),
  // The list that a setting names can lie at any path.
  needsCatalog: ({ resource }) =>
    isSetting(resource) && !/^(true|false)$|autosign/.test(resource.text("value") ?? "false"),

  *check(run) {
    const lists = run.steps.filter(({ resource }) => isSetting(resource)).map(({ resource }) => resource.text("value"));
    const opens = (path: string, text: string): boolean =>
      /(^|[/\\])puppet\.conf$/.test(path)
        ? SWITCHED_ON.test(text)
        : (path.endsWith("autosign.conf") || lists.includes(path)) && LONE_STAR.test(text);
    const classes = run.catalog.resources.filter(({ type, title }) => type === "class" && SERVER_CLASS.test(title));
    const culprits = [
      ...run.steps.map((step) => ({ resource: step.resource, attribute: openingAttribute(run, step, opens) })),
      ...classes.map((resource) => ({ resource, attribute: openingParameter(run, resource) })),
    ];
    for (const { resource, attribute } of culprits) {
      if (!attribute || resource.text("ensure") === "absent") continue;
      yield {
        at: resource.spanOf(attribute),
        message: `${resource.label} makes the server sign every certificate request, so any machine that reaches it can get a catalog and its secrets. List names or domains, or use a policy script.`,
        related: declarationsOf(resource),
      };
    }
  },
};

function openingAttribute(run: Run, step: Step, opens: (path: string, text: string) => boolean): string | undefined {
  const { resource } = step;
  if (isSetting(resource)) return resource.text("value") === "true" ? "value" : undefined;
  const target = resource.text("path") ?? resource.text("target") ?? resource.title;
  switch (resource.type) {
    case "file":
    case "concat::fragment":
      if (!opens(target, run.files.contentOf(resource)?.text ?? "")) return undefined;
      return resource.value("content") === undefined ? "source" : "content";
    case "file_line":
      return opens(target, resource.text("line") ?? "") ? "line" : undefined;
    case "augeas": {
      const changes = resource.texts("changes");
      const isPuppets = [resource.text("context"), resource.text("incl"), ...changes].join().includes("puppet.conf");
      return isPuppets && changes.some((change) => AUGEAS_ON.test(change)) ? "changes" : undefined;
    }
    default: {
      const writes = ({ program, words, redirects, input }: Command): boolean => {
        const args = words.slice(1).filter((word) => !word.startsWith("-"));
        if (program === "puppet") return /^config .*\bset .*\bautosign true\b/.test(args.join(" "));
        if (program === "tee") return args.some((path) => opens(path, input ?? ""));
        const printed = program === "cat" ? (input ?? "") : args.join(" ").replaceAll("\\n", "\n");
        return ["echo", "printf", "cat"].includes(program) && redirects.some((path) => opens(path, printed));
      };
      return step.commands.find(({ attribute, command }) => attribute === "command" && writes(command))?.attribute;
    }
  }
}

function isSetting(resource: Resource): boolean {
  const path = resource.text("path") ?? "";
  const isOfPuppet = resource.type.startsWith("puppet") || path === UNKNOWN || path.endsWith("puppet.conf");
  const setting = resource.text("setting") ?? resource.title.split("/").at(-1);
  return setting === "autosign" && isOfPuppet && resource.text("section") !== "agent";
}

function openingParameter(run: Run, resource: Resource): string | undefined {
  if (run.project.find("class", resource.title)) return undefined;
  if (resource.text("autosign") === "true") return "autosign";
  return ["autosign_entries", "autosign_content"].find((it) => resource.texts(it).some((text) => LONE_STAR.test(text)));
}
