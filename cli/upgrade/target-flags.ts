import { Option } from "commander";
import { TARGET_TYPES } from "../../upgrade/model/request.ts";

/** As the `salt` command spells them. Each flag's long name is a target type. */
const FLAGS = {
  list: ["-L", "ids, separated by commas"],
  grain: ["-G", "a grain and a glob for its value, as in os:Debian"],
  compound: ["-C", "a compound expression, as in 'G@os:Debian and web*'"],
  pcre: ["-E", "a regular expression for ids"],
  nodegroup: ["-N", "a nodegroup of the master's"],
} as const;

export function targetTypeOptions(): Option[] {
  const names = [...Object.keys(FLAGS), "targetType"];
  return [
    ...Object.entries(FLAGS).map(([name, [letter, meaning]]) =>
      new Option(`${letter}, --${name}`, `the target is ${meaning}`).conflicts(names.filter((each) => each !== name)),
    ),
    new Option("--target-type <type>", "the same by name (default: glob)").choices(TARGET_TYPES),
  ];
}

/** The flags, with `-L` and its like turned into `targetType`. */
export function withTargetType<T extends object>(flags: T): T {
  const entries = Object.entries(flags).map((entry) => (entry[0] in FLAGS ? ["targetType", entry[0]] : entry));
  return Object.fromEntries(entries);
}
