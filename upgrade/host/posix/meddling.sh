# shellcheck shell=sh
# Noticing that something else has changed the agent's packages during a run, and finding out what.

# Gives the verdict, and succeeds, if a package is no longer at the version that Belay installed.
notice_meddling() {
  for each in $(xargs <"$WORK/new.list"); do
    found=$(pkg version "${each%%=*}" | tail -n 1)
    case $found in '' | "${each#*=}") continue ;; esac
    decide back "Something else changed ${each%%=*} to $found during the upgrade$(meddler)."
    return 0
  done
  return 1
}

# Runs beside the guard's own checks, which can take minutes: the culprit is best named while it is at work.
watch_for_meddling() { while sleep 1 && is_ours && [ -z "$(get verdict)" ]; do notice_meddling; done; }

# ": WHO", from the package manager while it is still at work, and after that from its history.
meddler() {
  who=$(pkg busy | cut -d ' ' -f 2)
  [ -z "$who" ] || who=$(started_by "$who")
  [ -n "$who" ] || ! has "${MANAGER}_last_change" || who=$(pkg last_change)
  printf %s "${who:+: $who}"
}

started_by() {
  pid=$1
  unit=$(sed -n 's,.*/\([^/]*\.service\)$,\1,p' "/proc/$pid/cgroup" 2>/dev/null | head -n 1)
  login=$(getent passwd "$(cat "/proc/$pid/loginuid" 2>/dev/null)" | cut -d : -f 1)
  program=$(cat "/proc/$pid/comm" 2>/dev/null) || return
  while [ "${pid:-0}" -gt 1 ]; do
    if has agent_job_of && agent_job_of "$pid"; then return; fi
    pid=$(sed -n 's/^PPid:[[:space:]]*//p' "/proc/$pid/status" 2>/dev/null)
  done
  echo "$program (process $1)${unit:+, in $unit}${login:+, from a login of $login}"
}
