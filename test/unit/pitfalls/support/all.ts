import { readdirSync } from "node:fs";
import { dedent } from "../../../../server/base/text/dedent.ts";
import { readMarks } from "../../../support/marks.ts";

const FOLDER = new URL("../samples/", import.meta.url);

async function samplesIn(file: string) {
  const name = file.replace(/\.ts$/, "");
  const { samples } = await import(new URL(file, FOLDER).href);
  return Object.entries(samples).map(([title, tree]) => {
    const texts = Object.entries(typeof tree === "string" ? { "init.sls": tree } : tree);
    const { files, marks } = readMarks(Object.fromEntries(texts.map(([path, text]) => [path, dedent(text)])));
    const expected = marks.map((mark) => ({ ...mark, rule: mark.rule ?? `salt/${name}` }));
    return { title: `${name}: ${title}`, files, expected, hasNoFix: title.includes("(no fix)") };
  });
}

/** Every sample without its marks, and the findings that those expect. */
export const ALL_SAMPLES = (await Promise.all(readdirSync(FOLDER).sort().map(samplesIn))).flat();
