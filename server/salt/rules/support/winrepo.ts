import { textOf, type YamlEntry } from "../../../syntax/yaml/node.ts";
import type { SlsDocument } from "../../compile/model.ts";

/** Each version of each package that a winrepo file defines. */
export function winrepoReleases({ role, data }: SlsDocument): { name: string; release: YamlEntry }[] {
  if (role !== "winrepo" || data?.kind !== "map") return [];
  return data.entries.flatMap(({ key, value }) => {
    const releases = value.kind === "map" ? value.entries.filter((entry) => entry.value.kind === "map") : [];
    return releases.map((release) => ({ name: textOf(key) ?? "", release }));
  });
}
