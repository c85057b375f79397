import { getOrAdd } from "../../../base/collections.ts";
import { hasUnknown } from "../../../base/text/unknown.ts";
import type { Plan } from "../../../model/fix.ts";
import { itemsOf, textOf } from "../../../syntax/yaml/node.ts";
import type { Series } from "../../catalog/series.ts";
import type { Signature } from "../../catalog/signature.ts";
import { stateCatalog } from "../../catalog/states.ts";
import { namesStates } from "../../compile/links.ts";
import type { Argument, Declaration } from "../../compile/model.ts";
import { asGuess, fixOf, respell } from "../../fixes/edit/rendered-text.ts";
import { resolveSaltUrl } from "../../tree/layout.ts";
import { allArgumentsOf } from "../../tree/outline.ts";
import { runsOf } from "../../tree/runs.ts";
import type { Subject } from "../support/file-rule.ts";
import { type RenderedProblem, stateRule } from "../support/structure/certain-problems.ts";
import { harmOfTakingEffect } from "../support/structure/ignored-requisites.ts";
import { intended } from "../support/structure/typos.ts";
import {
  ALL_SERIES,
  customFunctionsOf,
  functionsOf,
  isKeyword,
  seriesRejecting,
} from "../support/structure/vocabulary.ts";

/** These hand their arguments to a function of the user's choice, so any word can be one. */
const RELAYS = new Set(["module", "salt", "loop", "event", "test"]);
/** The singular of one of these, with a single value, is another mistake than a slip. */
const LISTS = new Set(["names", "pkgs", "sources"]);
/** Once one of these takes effect, a run destroys what it has left alone until now. */
const DESTRUCTIVE = /clean|force|purge|remove|delete|overwrite|prune|reinstall|wipe/;
/** Functions, an argument that they once took or that Ansible and Puppet have, and the one that they take instead. */
const RENAMED: readonly (readonly [RegExp, string, string])[] = [
  [/^cmd\.(run|wait|script|wait_script)$/, "user", "runas"],
  [/^user\.present$/, "gid_from_name", "usergroup"],
  [/^file\.(managed|recurse)$/, "src", "source"],
  [/^file\.(managed|recurse|directory)$/, "owner", "user"],
  [/^file\.managed$/, "content", "contents"],
  [/^service\.(running|dead)$/, "enabled", "enable"],
];
/** Shorter words lie too close to other words. */
const SHORTEST_MISSPELT = 4;

export const unknownArgument = stateRule(
  {
    id: "salt/unknown-argument",
    severity: "error",
    summary: "A state has an argument that its function rejects, or a misspelt one that it ignores.",
    explanation: `
      A function with a fixed list of arguments, such as \`user.present\`, rejects any other. Salt then stops the
      whole run at that state and returns no results.

      Functions such as \`cmd.run\` and \`file.managed\` accept any argument, so \`onchange\` for \`onchanges\` is
      silently ignored and the command runs every time. For those, only a slip for a requisite, a global argument or one
      of the function's own is reported, as a warning, and not if the state's template reads it. The fix respells it, so
      that it takes effect, unless it is a requisite that would break the run, or an argument that destroys, such as
      \`clean\` or \`force\`.

      Salt also ignores the \`user\` of a command, which then runs as root, and rejects \`gid_from_name\`. The editor offers
      \`runas\` and \`usergroup\` for these. \`belay fix\` leaves them, since they change whom files belong to.
      The same holds for the \`src\`, \`owner\` and \`content\` of a file and the \`enabled\` of a service, which other tools have.`,
    basis: "The catalog is generated from real installs, and the tests run the examples on both.",
    fixable: true,
    noFix: "No argument is plainly the one that was meant.",
    bad: {
      "mail.sls": `
        /etc/aliases: file.exists
        newaliases:
          cmd.run:
            - onchange:
              - file: /etc/aliases`,
    },
    good: {
      "mail.sls": `
        /etc/aliases: file.exists
        newaliases:
          cmd.run:
            - onchanges:
              - file: /etc/aliases`,
    },
  },
  (document, subject) =>
    [...document.declarations, ...document.extensions].flatMap((declaration) => {
      const usual = usualArgumentsOf(declaration, subject);
      const others = allArgumentsOf(declaration).filter(
        ({ name }) => subject.workspace.options.exhaustive || !usual.has(name),
      );
      if (others.length === 0) return [];
      const fun = declaration.fun || extendedFunction(declaration, subject);
      return others.flatMap((each) => problemOf(each, fun, subject) ?? []);
    }),
);

const usualByFunction = new Map<Signature | undefined, ReadonlySet<string>>();

/** The arguments that a function takes in every series, which nearly all that are written are. */
function usualArgumentsOf({ module, fun }: Declaration, subject: Subject): ReadonlySet<string> {
  const signatureIn = signaturesOf(module, fun, subject);
  const namesIn = (series: Series): string[] => [
    ...stateCatalog[series].keywords,
    ...(signatureIn(series)?.parameters ?? []).map(({ name }) => name),
  ];
  return getOrAdd(usualByFunction, signatureIn("3006") ?? signatureIn("3008"), () => {
    const newer = new Set(namesIn("3008"));
    return new Set(namesIn("3006").filter((name) => newer.has(name)));
  });
}

/** A custom module's functions have none that is known. */
function signaturesOf(module: string, fun: string, subject: Subject): (series: Series) => Signature | undefined {
  const isCustom = customFunctionsOf(subject, module) !== undefined;
  return (series) => (isCustom ? undefined : functionsOf(module, series)?.get(fun));
}

function problemOf(argument: Argument, fun: string, subject: Subject): RenderedProblem | undefined {
  const { name, key, declaration } = argument;
  const { document, module, funNode } = declaration;
  if (name.startsWith("__")) return undefined;
  const signatureIn = signaturesOf(module, fun, subject);
  const takes = (series: Series): boolean =>
    stateCatalog[series].keywords.has(name) ||
    signatureIn(series)?.parameters.some((each) => each.name === name) === true;
  if (ALL_SERIES.every(takes)) return undefined;
  const series = seriesRejecting(subject, (each) => signatureIn(each)?.takesAnything === false && !takes(each));
  const isTakenSomewhere = ALL_SERIES.some(takes);
  const parameters = ALL_SERIES.flatMap((each) => signatureIn(each)?.parameters ?? []).map((each) => each.name);
  const keywords = [...stateCatalog["3008"].keywords];
  const successor = successorOf(argument, `${module}.${fun}`);
  if (series.some((each) => subject.series.includes(each))) {
    const fitting = keywords.filter((word) => argument.value.kind === "list" || !namesStates(word));
    const meant = isTakenSomewhere ? undefined : (successor ?? intended(name, [...parameters, ...fitting]));
    const advice = meant ? `Did you mean "${meant}"?` : "Remove it, or use one that the function takes.";
    return {
      at: key,
      evidence: [key, funNode ?? key],
      message: `"${module}.${fun}" takes no argument "${name}", so Salt stops the run here and returns no results. ${advice}`,
      series,
      fix: respelt(argument, meant, meant === successor),
    };
  }
  if (isTakenSomewhere || isKeyword(name)) return undefined;
  const isKnown = parameters.length > 0 && !RELAYS.has(module);
  const meant = successor ?? slipOf(argument, isKnown ? [...parameters, ...keywords] : keywords.filter(namesStates));
  if (!meant || (!isKeyword(meant) && mayFeedTemplate(argument, subject))) return undefined;
  return {
    at: key,
    message: `Salt ignores the unknown argument "${name}". Did you mean "${meant}"?`,
    severity: "warning",
    fix:
      (namesStates(meant) ? harmOfTakingEffect(meant, argument.value, document, subject) : undefined) ??
      respelt(argument, meant, meant === successor),
  };
}

/** What Salt calls an argument today. A state that names root as its user loses nothing. */
function successorOf({ name, value, declaration }: Argument, fun: string): string | undefined {
  const successor = RENAMED.find(([funs, old]) => old === name && funs.test(fun))?.[2];
  const text = textOf(value) ?? "";
  const isMoot =
    /^(root|)$/.test(text) || hasUnknown(text) || declaration.arguments.some((it) => it.name === successor);
  return isMoot ? undefined : successor;
}

/** A successor doesn't do quite what the old argument did, so putting it in is a guess. */
function respelt({ name, key, declaration }: Argument, meant: string | undefined, isGuess: boolean): Plan | undefined {
  if (meant === undefined) return undefined;
  if (DESTRUCTIVE.test(meant))
    return { reason: `With "${meant}", the run would destroy what it has left alone so far.` };
  if (declaration.arguments.some((other) => other.name === meant))
    return { reason: `The state has a "${meant}" already. Join the two.` };
  const { document } = declaration;
  const fix = fixOf(document, `Make it act as "${meant}"`, respell(document, key, name, meant));
  return isGuess ? asGuess(fix) : fix;
}

/** A state hands its template every argument that it doesn't know. */
function mayFeedTemplate({ name, declaration }: Argument, { workspace, place }: Subject): boolean {
  const given = (wanted: string): Argument | undefined => declaration.arguments.find((each) => each.name === wanted);
  if (!given("template")) return false;
  const texts = itemsOf(given("source")?.value).map((url) => {
    const path = resolveSaltUrl(workspace, place.path, textOf(url) ?? "");
    return path && workspace.file(path)?.text;
  });
  const tags = texts.flatMap((text) => text?.match(/\{[{%].*?[%}]\}/gs) ?? []);
  return tags.some((tag) => tag.split(/\W+/).includes(name));
}

/** The function of the state that an `extend` changes, if it is the same in every run of the file. */
function extendedFunction({ id, module }: Declaration, { workspace, place }: Subject): string {
  const states = runsOf(workspace, place.path).flatMap((run) => run.states);
  const [fun = "", other] = new Set(
    states.flatMap((state) => (state.id === id && state.module === module ? state.fun : [])),
  );
  return other === undefined ? fun : "";
}

/** What an argument that a function takes in silence was meant to be. */
function slipOf({ name, value, declaration }: Argument, candidates: readonly string[]): string | undefined {
  const isSwitch = value.kind === "scalar" && typeof value.value === "boolean";
  const possible = candidates.filter(
    (word) =>
      word.length >= SHORTEST_MISSPELT &&
      word[0] === name[0]?.toLowerCase() &&
      !(word === "creates" && isSwitch) &&
      (value.kind === "list" || !(namesStates(word) || LISTS.has(word))),
  );
  const meant = intended(name, possible, 1) ?? intended(name, possible.filter(namesStates));
  const isPassedOn = (series: Series): boolean => stateCatalog[series].passedOn(declaration.module).includes(name);
  return meant === undefined || ALL_SERIES.some(isPassedOn) ? undefined : meant;
}
