// The process that owns the lab of `npm run lab`, and holds it until it is told to end.
import type { HostOptions } from "./host.ts";
import { startLab } from "./lab.ts";

const hosts: [string, HostOptions][] = JSON.parse(process.argv[2] as string);
try {
  const lab = await startLab();
  for (const [name, options] of hosts) await lab.addHost(name, options);
  process.send?.({ folder: lab.folder, workspace: lab.workspace, env: lab.env, url: lab.api.url });
} catch (error) {
  process.send?.({ failure: (error as Error).message }, () => process.exit(1));
}
