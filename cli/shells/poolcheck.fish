# Completion of poolcheck for fish. The program says what fits.

function __poolcheck_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -l program (string replace -r '^~/' $HOME/ -- $words[1])
    command -q $program; or return
    set -e words[1]
    set -l lines ($program __complete $words (string trim -l -c '"\'' -- "$word") 2>/dev/null)
    set -l kind (string split \t -- $lines[1])
    set -l path (string sub -s (math (string length -- "$kind[2]") + 1) -- "$word")
    switch "$kind[1]"
        case files
            string join \n -- "$kind[2]"(complete -C "__poolcheck_no_such_command $path")
        case folders
            string join \n -- "$kind[2]"(__fish_complete_directories "$path" '')
        case words
            string join \n -- $lines[2..-1]
    end
end

complete -c poolcheck -f -a '(__poolcheck_complete)'
