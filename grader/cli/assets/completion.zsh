# Completion for the CUDA Workbook's grader. After compinit: source <(./grade completion zsh)
_cuda_workbook() {
  local line
  local -a found
  for line in "${(@f)$(${~words[1]} completion --list -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)}"; do
    case $line in
      :files) _files; return ;;
      :folders) _files -/; return ;;
      ?*) found+=("${${line//:/\\:}/$'\t'/:}") ;;
    esac
  done
  _describe grader found
}
compdef _cuda_workbook grader grade
