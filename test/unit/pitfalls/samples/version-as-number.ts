import type { Samples } from "../support/sample.ts";

export const samples: Samples = {
  version: `
    nginx:
      pkg.installed:
        - version: 1.20  # error: YAML reads 1.20 as the number 1.2, which is another version`,
  pkgs: `
    web:
      pkg.installed:
        - pkgs:
          - nginx: 1.20  # error: YAML reads 1.20 as the number 1.2, which is another version`,
  "through Jinja": `
    {% set version = '1.20' %}
    nginx:
      pkg.installed:
        - version: {{ version }}  # error: YAML reads 1.20 as the number 1.2, which is another version`,
  pillar: {
    "pillar/top.sls": `
      base:
        '*': [salt]`,
    "pillar/salt.sls": `
      salt:
        version: 3007.10  # error: YAML reads 3007.10 as the number 3007.1, which is another version`,
  },
};
