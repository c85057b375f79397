// Builds one part of the lab. `cached` blocks, so parts that are built side by side need a process each.
import { baseSystem, type Release, releaseDebs } from "./parts.ts";

const part = process.argv[2];
if (part === "base") baseSystem();
else releaseDebs(part as Release);
