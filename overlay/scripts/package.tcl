# Vivado: packages the core in its AXI shell as IP, and for v++ also as a kernel.
source common.tcl

main {
    phase packaging
    create_project packaging packaging -part $part
    add_files -norecurse [lsort [glob rtl/*.v]]
    set_property top $top [current_fileset]
    update_compile_order -fileset sources_1
    # The name that Vitis HLS gives its kernel, so that one block design serves both.
    ipx::package_project -root_dir $ip_folder -vendor xilinx.com -library hls -import_files
    set core [ipx::current_core]
    foreach bus {s_axi_control m_axi_gmem} {
        ipx::associate_bus_interfaces -busif $bus -clock ap_clk $core
    }
    if {$flow_target eq "vitis"} {
        set_property sdx_kernel true $core
        set_property sdx_kernel_type rtl $core
    }
    ipx::create_xgui_files $core
    ipx::update_checksums $core
    ipx::save_core $core
    close_project

    if {$flow_target eq "vitis"} {
        package_xo -xo_path $top.xo -kernel_name $top -ip_directory $ip_folder -kernel_xml kernel.xml
    }
}
