import type { Problem } from "../../../model/finding.ts";
import type { Command } from "../../../syntax/commands/read.ts";
import { urlsFetched } from "../../../syntax/commands/words/files.ts";
import { itemsOf, textOf, valueAt, type YamlNode } from "../../../syntax/yaml/node.ts";
import type { SlsDocument, State } from "../../compile/model.ts";
import { isFalse, isTrue, textArgument } from "../../effects/arguments.ts";
import { linesWritten } from "../../effects/sources.ts";
import { placeOfNode, type Step } from "../../effects/step.ts";
import type { FileRule } from "../support/file-rule.ts";
import type { StepProblem, StepRule } from "../support/step-rule.ts";
import { winrepoReleases } from "../support/winrepo.ts";

const CLOSED_HOST =
  /(?<![\w.-]|[^/]\/)(?:(?:archive\.)?repo|(?:win)?bootstrap)\.salt(?:project\.io|stack\.(?:com|org))(?![\w-]|\.\w)/i;
/** A part of that, which is found many times faster. */
const CLOSED_DOMAIN = /\.salt(?:project|stack)\./i;
const REPOSITORY_FILE = /\.(repo|list|sources)$/;
const ADVICE = "Take the address from Salt's current install guide; the paths have changed too.";

/** The arguments through which each module downloads, or writes a repository. */
const DOWNLOADS: Readonly<Record<string, readonly string[]>> = {
  file: ["source", "source_hash"],
  archive: ["source", "source_hash"],
  cmd: ["source"],
  pkg: ["sources"],
  pkgrepo: ["baseurl", "mirrorlist", "gpgkey", "key_url"],
};

const example = (url: string): Record<string, string> => ({
  "repo.sls": `
      salt-repo:
        pkgrepo.managed:
          - name: deb ${url} stable main
          - file: /etc/apt/sources.list.d/salt.list`,
});

export const retiredSource: StepRule & FileRule = {
  id: "salt/retired-source",
  severity: "error",
  summary: "A download or repository is on one of Salt's closed hosts.",
  explanation: `
    \`repo.saltproject.io\`, \`bootstrap.saltproject.io\` and their \`saltstack.com\` forerunners closed in the autumn of
    2024. Downloads from them fail, and a repository left pointing there can break every dnf or apt run on the host.
    Nothing older than 3006 is hosted anywhere now. \`saltutil.update\` fetched esky builds, which no longer exist.

    The rule is quiet for a state that removes or disables such a repository, and for a list of sources with another
    one in it, since Salt takes the first that answers.`,
  basis: "This rests on the Salt Project's announcement of the closure, and on reports from the field.",
  fixable: false,
  bad: example("https://repo.saltproject.io/salt/py3/debian/12/amd64/latest"),
  good: example("https://mirror.example.com/salt"),

  scope: "any",
  concerns: (step) => problemOf(step) !== undefined,

  judge: problemOf,

  check: ({ documents }) => documents.flatMap((document) => [...retiredInstallers(document)]),
};

function problemOf(step: Step): StepProblem | undefined {
  if (step.calls.some(({ fun }) => fun === "saltutil.update")) {
    return {
      message: `${step.label} calls saltutil.update, which needs esky builds that Salt no longer makes. Upgrade the package instead.`,
    };
  }
  const written = addressesOf(step.state).find(({ text }) => closedHostIn(text));
  const host =
    closedHostIn(written?.text ?? "") ??
    (REPOSITORY_FILE.test(step.state.name) ? closedHostIn(enabledSources(step)) : undefined) ??
    closedHostIn(step.commands.filter(namesClosedHost).flatMap(addressesIn).join("\n"));
  if (!host) return undefined;
  return {
    at: written?.document === step.document ? placeOfNode(step.document, written.node) : undefined,
    message: `${step.label} needs ${host}, which closed in 2024, so the download fails. ${ADVICE}`,
  };
}

function* retiredInstallers(document: SlsDocument): Iterable<Problem> {
  for (const { release } of winrepoReleases(document)) {
    const installer = valueAt(release.value, "installer");
    const host = closedHostIn(textOf(installer) ?? "");
    if (installer && host)
      yield {
        at: placeOfNode(document, installer),
        message: `This installer is on ${host}, which closed in 2024. ${ADVICE}`,
      };
  }
}

/** What a state writes to a file of repositories, less the sections that are switched off. */
function enabledSources(step: Step): string {
  if (textArgument(step.state, "mode") === "delete") return "";
  const sections = linesWritten(step).split(/^(?=\[|Types:)/m);
  return sections.filter((section) => !/^enabled *[=:] *(0|false|no)\b/im.test(section)).join("");
}

function closedHostIn(text: string): string | undefined {
  return CLOSED_DOMAIN.test(text) ? CLOSED_HOST.exec(text)?.[0] : undefined;
}

function namesClosedHost({ words, input = "" }: Command): boolean {
  return words.some((word) => CLOSED_DOMAIN.test(word)) || CLOSED_DOMAIN.test(input);
}

function addressesOf(state: State): { text: string; node: YamlNode; document: SlsDocument }[] {
  const isRepository = state.module === "pkgrepo";
  if (isRepository && (state.fun !== "managed" || isTrue(state, "disabled") || isFalse(state, "enabled"))) return [];
  const names = Object.hasOwn(DOWNLOADS, state.module) ? (DOWNLOADS[state.module] ?? []) : [];
  const found = names.flatMap((name) => {
    const argument = state.arguments.get(name);
    if (!argument) return [];
    const { document } = argument.declaration;
    const textIn = ({ start, end }: YamlNode): string =>
      document.rendering.text.slice(start, end).replace(/^[ \t]*#.*/gm, "");
    const hasFallback = name === "source" && itemsOf(argument.value).some((item) => !closedHostIn(textIn(item)));
    return hasFallback ? [] : [{ text: textIn(argument.value), node: argument.value, document }];
  });
  return isRepository ? [{ text: state.name, node: state.nameNode, document: state.nameDocument }, ...found] : found;
}

function addressesIn(command: Command): string[] {
  if (command.words.some((word) => /^(--remove|removerepo|rr)$/.test(word))) return [];
  const writesRepository = [...command.redirects, ...(command.program === "tee" ? command.words : [])].some((path) =>
    REPOSITORY_FILE.test(path),
  );
  const isEdit = command.program === "sed" || command.program === "grep";
  const isRun = command.words[0]?.includes("://") ? command.words.slice(0, 1) : [];
  return [
    ...urlsFetched(command),
    ...isRun,
    ...(writesRepository && !isEdit ? [...command.words, command.input ?? ""] : []),
  ];
}
