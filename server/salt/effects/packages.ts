import { UNKNOWN } from "../../base/text/unknown.ts";
import type { PackageRequest, UntimedEffect } from "../../model/effect.ts";
import { effectsOfPackages } from "../../syntax/commands/words/names.ts";
import { itemsOf, textOf, type YamlNode } from "../../syntax/yaml/node.ts";
import type { SlsDocument, State } from "../compile/model.ts";
import { argumentOf, isTrue, textArgument } from "./arguments.ts";

/** One package of a `pkg` state. */
export interface ListedPackage extends PackageRequest {
  readonly node: YamlNode;
  readonly document: SlsDocument;
  /** Its item of `pkgs`, `sources` or `names`. */
  readonly item: YamlNode | undefined;
}

export function packagesOf(state: State): ListedPackage[] {
  const list = state.arguments.get("pkgs") ?? state.arguments.get("sources");
  if (!list) {
    const names = itemsOf(argumentOf(state, "names"));
    const item = names.find(({ start, end }) => start <= state.nameNode.start && state.nameNode.end <= end);
    const version = textArgument(state, "version");
    return [{ name: state.name, version, node: state.nameNode, document: state.nameDocument, item }];
  }
  const { document } = list.declaration;
  return itemsOf(list.value).flatMap((item) => {
    const entries = item.kind === "map" ? item.entries : [{ key: item, value: undefined }];
    return entries.map(({ key, value }) => {
      const version = list.name === "sources" ? versionOfFile(textOf(value)) : textOf(value);
      return { name: textOf(key) ?? "", version, node: key, document, item };
    });
  });
}

function versionOfFile(url = ""): string {
  return /[-_](\d{4}(?:\.\d+)*)(?=[-_+.])[^/]*$/.exec(url)?.[1] ?? UNKNOWN;
}

/** What a `pkg` state does to lifelines. */
export function effectsOfPackageState(state: State): UntimedEffect[] {
  const packages = packagesOf(state).map(({ name, version }) =>
    version && version !== "latest" ? { name, version } : { name },
  );
  const isMoved = ({ version }: PackageRequest): boolean => Boolean(version);
  const holds = isTrue(state, "hold") ? effectsOfPackages("hold", packages) : [];
  switch (state.fun) {
    case "latest":
      return [
        ...effectsOfPackages(
          "upgrade",
          packages.map(({ name }) => ({ name })),
        ),
        ...holds,
      ];
    case "installed": {
      const moved = packagesOf(state)
        .filter(isMoved)
        .map(({ name }) => name);
      const upgrades = effectsOfPackages(
        "upgrade",
        packages.filter(({ name }) => moved.includes(name)),
      );
      const installs = effectsOfPackages("install", packages).filter((effect) =>
        upgrades.every(({ lifeline }) => lifeline !== effect.lifeline),
      );
      return [...upgrades.map((effect) => ({ ...effect, packages })), ...installs, ...holds];
    }
    case "removed":
    case "purged":
      return effectsOfPackages("remove", packages);
    case "held":
      return effectsOfPackages("hold", packages);
    default:
      return [];
  }
}
