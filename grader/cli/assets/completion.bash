# shellcheck shell=bash
# Completion for the CUDA Workbook's grader. Load it with: source <(./grade completion bash)
_cuda_workbook() {
  local line word=$2
  COMPREPLY=()
  while IFS= read -r line; do
    if [[ $line == :files ]]; then
      compopt -o default 2>/dev/null
    elif [[ $line == :folders ]]; then
      compopt -o dirnames 2>/dev/null
    else
      COMPREPLY+=("$(printf %q "${line%%$'\t'*}")")
    fi
  done < <("${1/#\~/$HOME}" completion --list -- "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$word" 2>/dev/null)
}
complete -F _cuda_workbook grader grade ./grade
