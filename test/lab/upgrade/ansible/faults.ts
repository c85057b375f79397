import { PLAYBOOK_FAULTS } from "./playbook-faults.ts";
import { PUPPET_FAULTS } from "./puppet-faults.ts";
import { ANSIBLE_RESTART_FAULTS } from "./restart-faults.ts";
import { SALT_FAULTS } from "./salt-faults.ts";

/** All that goes over the `ansible` connection. */
export const ANSIBLE_FAULTS = { ...SALT_FAULTS, ...PUPPET_FAULTS, ...PLAYBOOK_FAULTS, ...ANSIBLE_RESTART_FAULTS };
