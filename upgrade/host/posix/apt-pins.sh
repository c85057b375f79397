# shellcheck shell=sh disable=SC2016,SC2046
# apt's preferences. deb.sh has the rest of apt.

# Sets apt_main and apt_parts.
apt_locate() { eval "$(apt-config shell apt_main Dir::Etc::Preferences/f apt_parts Dir::Etc::PreferencesParts/d)"; }

# The files that apt reads: it passes over other names, such as salt.bak.
# shellcheck disable=SC2154
apt_preferences() {
  apt_locate
  for file in "$apt_main" "$apt_parts"*; do
    [ -f "$file" ] && echo "$file"
  done | grep -E '/([A-Za-z0-9_:-]+|[A-Za-z0-9_:.-]+\.pref)$'
}

# Prints the priority that keeps one of NEW out, as apt itself works it out, and fails if none does.
apt_outranked() {
  for each in $NEW; do
    deb_apt apt-cache policy "${each%%=*}" | sed 's/^ \*\*\*/    /' | awk -v goal="${each#*=}" '
      /^     [^ ]/ { if ($1 "" == goal "") own = $2 + 0; if ($2 + 0 > top) top = $2 + 0 }
      END { if (own < 0) print own; else if (top > 500 && own < top) print top; else exit 1 }' && return
  done
  return 1
}

deb_pins() {
  [ -z "$NEW" ] || apt_outranked >/dev/null || return 0
  KNOWN=$(deb_offered "$AGENT_PACKAGE" | xargs) pins_awk '
    function judge(    count, words, each, name, is_ours, is_idle, moved) {
      for (each = split(packages, words, " "); each > 0; each--) {
        sub(/:(any|amd64|arm64)$/, "", words[each])
        for (name in installed) if (words[each] != "*" && (fits(words[each], name) || words[each] == "src:" source)) is_ours = name
      }
      if (is_ours != "" && pattern != "") {
        is_idle = !fits(pattern, installed[is_ours])
        for (each = split(ENVIRON["KNOWN"], words, " "); each > 0; each--) if (fits(pattern, words[each])) is_idle = 0
        moved = fits(retargeted(pattern), goal) ? retargeted(pattern) : goal
        if (fits(pattern, goal)) { if (priority < 0) print "ban", place, "", text, "" }
        else if (priority > 500 && !is_idle) print "pin", place, "", text, replaced(text, pattern, moved)
      }
      packages = pattern = priority = ""
    }
    FNR == 1 || /^ *$/ { judge() }
    { value = $0; sub(/^[^:]*:/, "", value); value = trimmed(value); field = tolower($0) }
    field ~ /^package *:/ { packages = value }
    field ~ /^pin-priority *:/ { priority = value + 0 }
    field ~ /^pin *: *version / { pattern = trimmed(substr(value, 8)); place = here; text = $0 }
    END { judge() }' source="$(dpkg-query -W -f '${source:Package}' "$AGENT_PACKAGE")" /dev/null $(apt_preferences)
}

# From here on, Belay's own apt reads the preferences as they will be.
deb_lift_pins() {
  [ -n "$(moving_files)" ] && mkdir -p "$INDEX/preferences.d" || return 0
  apt_locate
  for file in $(apt_preferences); do
    if [ "$file" = "$apt_main" ]; then copy=preferences; else copy=preferences.d/${file##*/}; fi
    moved_text "$file" >"$INDEX/$copy"
  done
  printf 'Dir::Etc::%s "%s";\n' Preferences "$INDEX/preferences" PreferencesParts "$INDEX/preferences.d" >>"$INDEX/apt.conf"
}

# A priority that goes by something other than the version, such as the origin.
apt_other_pin() {
  priority=$(apt_outranked) || return
  banned "$(grep -HniE "^Pin-Priority: *${priority}[[:space:]]*\$" /dev/null $(apt_preferences) |
    awk -F : -v priority="$priority" '{ printf "%s%s, line %d", (NR > 1 ? " or " : ""), $1, $2 }
      END { printf "%s (priority %d)", (NR ? "" : "the settings of apt"), priority }')"
}
