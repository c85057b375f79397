# shellcheck shell=sh
# The short questions that Belay asks, besides `status`.

# Disarms the guard, but only through the very daemon that Belay has already heard from.
belay_confirm() {
  case " $PROVEN " in
  *" $DAEMON "*)
    if is_ours && [ "$(phase)" = proving ] && decide keep; then
      for _ in $(seq 50); do is_ours && sleep 0.2; done
    fi
    ;;
  esac
  belay_status
}

# Ends the run on the old version. An order that is still on its way will find the entry and do nothing.
belay_cancel() {
  in_turn cancel
  belay_status
}

cancel() {
  if is_ours && ! clear_abandoned; then
    decide back "Belay could not prove the $ACTION through the daemon."
    return
  fi
  case $(phase) in
  '' | accepted) log "phase failed The order did not start on the host in time." ;;
  esac
}

belay_about() {
  say daemon "$DAEMON"
  package_facts
}

belay_log() {
  tail -c 60000 "$LOG" 2>/dev/null || echo "This host has no log of run $RUN."
}
