# Vitis HLS: runs the $steps among csim, csynth, cosim and export on the function $top.
source common.tcl

main {
    open_project -reset project
    set_top $top
    add_files $source -cflags $cflags
    add_files -tb $bench -cflags $cflags
    open_solution -reset solution -flow_target $flow_target
    set_part $part
    create_clock -period $period_ns -name default
    # By default a reset spares statics, and a task that writes first may run on during it.
    config_rtl -reset state

    foreach step $steps {
        phase $step
        switch -- $step {
            csim {csim_design -O}
            csynth {csynth_design}
            cosim {cosim_design -O -rtl verilog {*}$cosim_options}
            export {
                if {$flow_target eq "vitis"} {
                    export_design -format xo -output [file join [pwd] $top.xo]
                } else {
                    export_design -format ip_catalog
                }
            }
            default {error "there is no step $step"}
        }
    }
}
