# Vivado: the block design of a PYNQ overlay, from the kernel in $ip_folder to a bitstream.
#
#   processor -> control -> kemflow_0 -> memory -> the processor's port HP0
#                   |                 |
#                   +-> kemflow_counter_0, which only watches
source common.tcl

set processors {
    zynq {
        ip processing_system7
        preset {make_external "FIXED_IO, DDR" apply_board_preset "1" Master "Disable" Slave "Disable"}
        options {CONFIG.PCW_USE_M_AXI_GP0 1 CONFIG.PCW_USE_S_AXI_HP0 1}
        frequency CONFIG.PCW_FPGA0_PERIPHERAL_FREQMHZ
        control M_AXI_GP0
        memory S_AXI_HP0
        clock FCLK_CLK0
        clocked {M_AXI_GP0_ACLK S_AXI_HP0_ACLK}
        reset FCLK_RESET0_N
    }
    zynqmp {
        ip zynq_ultra_ps_e
        preset {apply_board_preset "1"}
        options {
            CONFIG.PSU__USE__M_AXI_GP0 1 CONFIG.PSU__USE__M_AXI_GP1 0 CONFIG.PSU__USE__M_AXI_GP2 0
            CONFIG.PSU__USE__S_AXI_GP2 1 CONFIG.PSU__CRL_APB__PL0_REF_CTRL__SRCSEL IOPLL
        }
        frequency CONFIG.PSU__CRL_APB__PL0_REF_CTRL__FREQMHZ
        control M_AXI_HPM0_FPD
        memory S_AXI_HP0_FPD
        clock pl_clk0
        clocked {maxihpm0_fpd_aclk saxihp0_fpd_aclk}
        reset pl_resetn0
    }
}

# An IP's version changes with Vivado's.
proc add_ip {name cell {options {}}} {
    set found [lsort -dictionary [get_ipdefs -quiet xilinx.com:$name:*]]
    if {![llength $found]} {error "Vivado's catalogue has no xilinx.com:$name for this part"}
    create_bd_cell -type ip -vlnv [lindex $found end] $cell
    if {[llength $options]} {set_property -dict $options [get_bd_cells $cell]}
}

proc join_buses {from to} {
    connect_bd_intf_net [get_bd_intf_pins $from] [get_bd_intf_pins $to]
}

proc drive {source args} {
    foreach sink $args {connect_bd_net [get_bd_pins $source] [get_bd_pins $sink]}
}

proc choose_board {board_part} {
    set found [get_board_parts -quiet -latest_file_version $board_part:*]
    if {![llength $found]} {
        error "Vivado lacks the board files for $board_part; install them from the Vivado Store,\
               or name their folder with `set_param board.repoPaths` in Vivado_init.tcl"
    }
    set_property board_part [lindex $found 0] [current_project]
}

proc block_design {ps clock_mhz} {
    create_bd_design system
    add_ip ip:[dict get $ps ip] processor
    apply_bd_automation -rule xilinx.com:bd_rule:[dict get $ps ip] -config [dict get $ps preset] \
        [get_bd_cells processor]
    set options [list {*}[dict get $ps options] [dict get $ps frequency] $clock_mhz]
    set_property -dict $options [get_bd_cells processor]

    add_ip hls:kemflow kemflow_0
    create_bd_cell -type module -reference kemflow_counter kemflow_counter_0
    add_ip ip:smartconnect control {CONFIG.NUM_SI 1 CONFIG.NUM_MI 2}
    add_ip ip:smartconnect memory {CONFIG.NUM_SI 1 CONFIG.NUM_MI 1}
    add_ip ip:proc_sys_reset resets

    join_buses processor/[dict get $ps control] control/S00_AXI
    join_buses control/M00_AXI kemflow_0/s_axi_control
    join_buses control/M01_AXI kemflow_counter_0/s_axi_control
    join_buses kemflow_0/m_axi_gmem memory/S00_AXI
    join_buses kemflow_0/m_axi_gmem kemflow_counter_0/monitor
    join_buses memory/M00_AXI processor/[dict get $ps memory]

    set clock processor/[dict get $ps clock]
    foreach pin [dict get $ps clocked] {drive $clock processor/$pin}
    drive $clock kemflow_0/ap_clk kemflow_counter_0/ap_clk control/aclk memory/aclk \
        resets/slowest_sync_clk
    drive processor/[dict get $ps reset] resets/ext_reset_in
    drive resets/peripheral_aresetn kemflow_0/ap_rst_n kemflow_counter_0/ap_rst_n control/aresetn \
        memory/aresetn

    assign_bd_address
    validate_bd_design
    save_bd_design
}

main {
    phase "block design"
    create_project overlay vivado -part $part
    choose_board $board_part
    set_property ip_repo_paths [file normalize $ip_folder] [current_project]
    update_ip_catalog
    add_files -norecurse kemflow_counter.v
    update_compile_order -fileset sources_1
    block_design [dict get $processors $processor] $clock_mhz

    set design [get_files system.bd]
    set_property synth_checkpoint_mode None $design
    generate_target all $design
    add_files -norecurse [make_wrapper -files $design -top]
    set_property top system_wrapper [current_fileset]
    update_compile_order -fileset sources_1

    phase synthesis
    synth_design -top system_wrapper -part $part
    place_and_route

    phase bitstream
    write_bitstream kemflow.bit
    file copy vivado/overlay.gen/sources_1/bd/system/hw_handoff/system.hwh kemflow.hwh
}
