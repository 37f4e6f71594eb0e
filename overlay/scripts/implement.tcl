# Vivado: places and routes the module $top out of context. Its ports carry no constraint, so the
# timed paths run from register to register.
source common.tcl

main {
    set constraints [open clock.xdc w]
    puts $constraints "create_clock -name clk -period $period_ns \[get_ports clk\]"
    close $constraints

    phase synthesis
    read_verilog [lsort [glob rtl/*.v]]
    read_xdc -mode out_of_context clock.xdc
    synth_design -top $top -part $part -mode out_of_context
    place_and_route
}
