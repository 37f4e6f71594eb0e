# What every script shares. Each runs in the folder that holds settings.tcl, since vitis-run passes
# no arguments.
source settings.tcl

proc phase {name} {
    puts "kemflow: phase $name"
    flush stdout
}

# Vitis HLS can exit with 0 after an error, so the last line says that the script came to its end.
proc main {body} {
    if {[catch {uplevel #0 $body} problem]} {
        puts "ERROR: \[kemflow\] $problem"
        exit 1
    }
    puts "kemflow: finished"
    exit 0
}

# Vivado only. These steps run in this process: a run from launch_runs would outlive Ctrl-C.
proc place_and_route {} {
    phase placement
    opt_design
    place_design
    phys_opt_design
    phase routing
    route_design
    report_utilization -file utilisation.rpt
    report_timing_summary -file timing.rpt
}
