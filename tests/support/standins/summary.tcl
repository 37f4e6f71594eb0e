# Writes csynth.rpt in the shape of the release: 2025.1 joined two headings, and 2025.2 moved the
# columns and began to call the module around a pipelined loop pipelined.

# A column is the upper heading, and then the lower headings under it.
proc summary_columns {version} {
    set latency {{Latency (cycles)} {Latency (ns)}}
    if {$version >= 2025.1} {set latency {{Latency (cycles) (ns)}}}
    set first {{Modules "& Loops"} {Issue Type}}
    set loops {{Iteration Latency} {"" Interval} {Trip Count} {"" Pipelined}}
    set cells {{"" BRAM} {"" DSP} {"" FF} {"" LUT} {"" URAM}}
    if {$version >= 2025.2} {
        return [concat $first {{"" "Violation Type"}} $loops $latency {{"" Slack}} $cells]
    }
    concat $first {{"" Slack}} $latency $loops $cells
}

proc summary_table {version rows} {
    set width 28
    lassign {| | {}} upper lower names
    foreach column [summary_columns $version] {
        set below [lassign $column above]
        append upper [format "%*s|" [expr {[llength $below] * ($width + 1) - 1}] "$above "]
        foreach name $below {append lower [format "%*s|" $width "$name "]}
        lappend names {*}$below
    }
    set rule +[string repeat [string repeat - $width]+ [llength $names]]
    set body [lmap row $rows {
        set cells [lmap name $names {
            set cell [expr {[dict exists $row $name] ? [dict get $row $name] : "-"}]
            format [expr {$name eq "& Loops" ? "%-*s" : "%*s"}] $width $cell
        }]
        string cat | [join $cells |] |
    }]
    set indent [expr {$version >= 2025.2 ? "" : "    "}]
    string cat $indent [join [list $rule $upper $lower $rule {*}$body $rule] \n$indent]
}

# `task` is the pipelined function `worker`, and `loop_ii` the II of the loop `WORDS`.
proc summary {version top part task_kind task_ii loop_kind loop_ii} {
    set wrapper {Pipelined no Interval 66}
    if {$version >= 2025.1} {set wrapper {Pipelined rewind Interval 64}}
    if {$version >= 2025.2} {set wrapper [list Pipelined $loop_kind]}
    set rows [list \
        [list "& Loops" "+ $top*" Pipelined dataflow Type Timing Slack -0.41 \
            BRAM "3 (1%)" DSP "2 (~0%)" FF "22 (~0%)" LUT "11 (~0%)"] \
        [list "& Loops" " + copy_Pipeline_WORDS" {*}$wrapper (cycles) 66 (ns) 6.600e+02] \
        [list "& Loops" "  o WORDS" Pipelined $loop_kind Interval $loop_ii Latency 3 Count 64] \
        [list "& Loops" " + KPN*" Pipelined dataflow Interval 1 (cycles) 0] \
        [list "& Loops" "  + entry_proc" Pipelined no Interval 0 (cycles) 0] \
        [list "& Loops" "  + worker" Pipelined $task_kind Interval $task_ii Type II (cycles) 4]]
    return "== Synthesis Summary Report of '$top'
    * Version:        $version
    * Target device:  $part

[summary_table $version $rows]

== Pragma Report
none

"
}
