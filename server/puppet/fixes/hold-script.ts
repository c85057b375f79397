/** What the fix writes into a manifest. It is kept short, as people will read it there. */
export const HOLD_SCRIPT = `#!/bin/sh
# Runs a command while no Puppet run is in progress and none can start.
# Keep this file's name: Puppet deletes a run lock whose process isn't named like its own.
PATH=$PATH:/opt/puppetlabs/bin:/usr/local/bin:/usr/bin:/bin
running=$(puppet config print --section agent agent_catalog_run_lockfile) || exit
disabled=$(puppet config print --section agent agent_disabled_lockfile) || exit
note='{"disabled_message":"The agent is being upgraded. If puppet-hold is not running, use puppet agent --enable"}'
release() { if grep -qsF "$note" "$disabled"; then rm -f "$disabled"; fi; }

exec 9>"$running.hold"
flock -n 9 || exit 75
trap 'rm -f "$running.new"; release' EXIT
# If this process is killed, the agent is enabled again once the command has ended too.
(trap '' HUP INT TERM; exec 9>"$running.hold"; flock 9; release) &
[ -e "$disabled" ] || echo "$note" >"$disabled"

printf %s $$ >"$running.new"
waited=0
until ln "$running.new" "$running" 2>/dev/null; do
  [ $((waited += 1)) -le 3600 ] || exit 75
  sleep 1
  ps -o args= -p "$(cat "$running")" 2>/dev/null | grep -q puppet || rm -f "$running"
done
"$@"
status=$?
rm -f "$running"
exit $status`;
