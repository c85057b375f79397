/** Each script only hands the typed words to `belay __complete`, and offers files where that prints nothing. */
export const COMPLETION_SCRIPTS = {
  bash: `_belay() {
  local IFS=$'\\n'
  COMPREPLY=($(belay __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}"))
}
complete -o default -F _belay belay
`,
  zsh: `_belay() {
  local -a found
  found=(\${(f)"$(belay __complete -- "\${(@)words[2,CURRENT]}")"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _belay belay
`,
  fish: `function __belay
  set -l current (commandline -ct)
  set -l found (belay __complete -- (commandline -opc)[2..] "$current")
  if set -q found[1]; printf '%s\\n' $found; else; __fish_complete_path "$current"; end
end
complete -c belay -f -a '(__belay)'
`,
} as const;
