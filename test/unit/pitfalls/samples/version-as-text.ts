import { forEachSpelling, type Samples } from "../support/sample.ts";

export const samples: Samples = {
  ...forEachSpelling(
    [
      "grains.saltversion < '3006.10'",
      "'3006.10' <= grains['saltversion']",
      "grains.get('saltversion', '0') > '3006'",
      "salt['grains.get']('saltversion') | string >= pillar['wanted']",
      "salt.test.version() < '3007.1'",
    ],
    (spelling) => `
        {% if ${spelling} %}  # warning: This compares saltversion as text
        later:
          test.nop: []
        {% endif %}`,
  ),
  ...forEachSpelling(
    ["grains.saltversion >= '3007'", "'3006.0' > grains.saltversion", "grains.saltversion <= '2017.7.0'"],
    (spelling) => `
        {% if ${spelling} %}
        later:
          test.nop: []
        {% endif %}`,
  ),
  "through a variable": `
    {% set running = grains['saltversion'] %}
    {% if running < '3006.10' %}  # warning: This compares saltversion as text
    later:
      test.nop: []
    {% endif %}`,
  "in an imported file": {
    "init.sls": `
      {% from "map.jinja" import old %}
      {% if old %}
      later:
        test.nop: []
      {% endif %}`,
    "map.jinja": `
      {% set old = grains['saltversion'] < '3006.10' %}  # warning: This compares saltversion as text`,
  },
  "in a formula's map": {
    "app/config/init.sls": `
      {% set tplroot = tpldir.split('/')[0] %}
      {% from tplroot ~ "/map.jinja" import old %}
      {% if old %}
      later:
        test.nop: []
      {% endif %}`,
    "app/map.jinja": `
      {% set old = grains['saltversion'] < '3006.10' %}  # warning: This compares saltversion as text`,
    "top.sls": "base: {'*': [app.config]}",
  },
  "in a file that two others import": {
    "a.sls": `
      {% from "map.jinja" import old %}
      {% if old %}
      later:
        test.nop: []
      {% endif %}`,
    "b.sls": `
      {% import "map.jinja" as map %}
      {% if map.old %}
      later:
        test.nop: []
      {% endif %}`,
    "map.jinja": `
      {% set old = grains['saltversion'] < '3006.10' %}  # warning: This compares saltversion as text`,
  },
};
