// `npm run parser:puppet -- [FOLDER…]`: compares Belay's parser with Puppet's, on Debian's modules unless folders are given.
import { resolve } from "node:path";
import { parseManifest } from "../../../server/puppet/syntax/parse.ts";
import { debianModules, manifestsUnder, refusedByPuppet } from "./real-puppet.ts";

const folders = process.argv.length > 2 ? process.argv.slice(2).map((it) => resolve(it)) : [debianModules()];
for (const folder of folders) {
  const manifests = manifestsUnder(folder);
  const refused = refusedByPuppet(manifests);
  const differing = manifests.filter(
    ({ path, text }) => refused.includes(path) !== parseManifest(text).faults.length > 0,
  );
  for (const { path } of differing) console.log(`only ${refused.includes(path) ? "Puppet" : "Belay"} refuses ${path}`);
  console.log(
    `${folder}: ${manifests.length - differing.length} of ${manifests.length} agree; Puppet refuses ${refused.length}.`,
  );
  if (differing.length > 0 || manifests.length === 0) process.exitCode = 1;
}
