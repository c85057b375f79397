import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Shape {
  readonly files: number;
  /** Three states each, in every file. */
  readonly services: number;
  /** How long a chain of includes is. */
  readonly depth: number;
  /** How many findings with a fix one more file has. */
  readonly fixes?: number;
  /** How many targets the top file has beside `*`. */
  readonly targets?: number;
}

/** About the size of SUSE's DeepSea. */
export const LARGE_TREE: Shape = { files: 750, services: 2, depth: 5 };

const MAP = `{% set map = salt['grains.filter_by']({
  'Debian': {'etc': '/etc', 'suffix': ''},
  'RedHat': {'etc': '/etc', 'suffix': '-server'},
  'FreeBSD': {'etc': '/usr/local/etc', 'suffix': ''},
}, default='Debian', merge=salt['pillar.get']('app:lookup')) %}
`;

function textOfFile(file: number, { services, depth }: Shape): string {
  const follows = file % depth > 0;
  const states = Array.from({ length: services }, (_, service) => {
    const id = `app${file}-${service}`;
    return `${id}:
  pkg.installed:
    - name: ${id}{{ map.suffix }}
${follows ? `    - require:\n      - service: app${file - 1}-${service}\n` : ""}  file.managed:
    - name: {{ map.etc }}/${id}.conf
    - contents: "port = {{ salt['pillar.get']('app:port', 80) }}"
  service.running:
    - watch:
      - file: ${id}
`;
  });
  return `{% from "map.jinja" import map with context %}\n${follows ? `include:\n  - app${file - 1}\n` : ""}${states.join("")}`;
}

const MISTAKES: readonly ((id: string) => string)[] = [
  (id) => `${id}: pkg.install\n`,
  (id) => `${id}:\n  pkg.installed:\n    - version: 1.20\n`,
  (id) => `${id}:\n  file.directory:\n    - name: /srv/${id}\n    - makedir: True\n`,
  (id) => `${id}:\n  cmd.run:\n    - name: systemctl restart salt-minion\n    - onlyif: test -e /run/${id}\n`,
];

function textWithMistakes(count: number): string {
  return Array.from({ length: count }, (_, index) => MISTAKES[index % MISTAKES.length]?.(`job${index}`)).join("\n");
}

/** The ways in which a large top file names its minions, in turn. */
const TARGETS: readonly ((number: number) => string)[] = [
  (number) => `db${number}.example.com`,
  (number) => `web${number}-*.example.com`,
  (number) => `G@role:r${number} and not *-test`,
  (number) => `L@a${number},b${number}`,
];

function textOfTop({ files, depth, targets = 0 }: Shape): string {
  const entry = (target: string | undefined, file: number): string => `  '${target}':\n    - app${file}\n`;
  const others = Array.from({ length: targets }, (_, n) => entry(TARGETS[n % TARGETS.length]?.(n), n % files));
  return `base:\n${entry("*", Math.min(depth, files) - 1)}${others.join("")}`;
}

/** Calls `use` with a temporary tree of this shape. */
export async function withTree<T>(shape: Shape, use: (root: string) => T | Promise<T>): Promise<T> {
  const scratch = mkdtempSync(join(tmpdir(), "belay-bench-"));
  const root = join(scratch, "salt");
  try {
    mkdirSync(root);
    writeFileSync(join(root, "map.jinja"), MAP);
    writeFileSync(join(root, "top.sls"), textOfTop(shape));
    for (let file = 0; file < shape.files; file++) writeFileSync(join(root, `app${file}.sls`), textOfFile(file, shape));
    if (shape.fixes) writeFileSync(join(root, "mistakes.sls"), textWithMistakes(shape.fixes));
    return await use(root);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
