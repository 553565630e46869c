# Completion for the CUDA Workbook's grader. Load it with: ./grade completion fish | source
function __cuda_workbook
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    for line in ($words[1] completion --list -- $words[2..-1] "$word" 2>/dev/null)
        switch $line
            case :files
                __fish_complete_path "$word"
            case :folders
                __fish_complete_directories "$word"
            case '*'
                printf '%s\n' $line
        end
    end
end
complete -c grader -c grade -f -a '(__cuda_workbook)'
