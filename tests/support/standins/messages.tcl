# The kinds of message in public logs of Vitis HLS 2022.1 to 2025.2 and of Vivado. The numbers, the
# shapes and the phrases that kemflow looks for are the tools'; the other words are ours.

# Prints a line for each number. A text may stand for several.
proc say {level messages} {
    foreach {numbers text} $messages {
        foreach {tool number} $numbers {puts "$level: \[$tool $number\] $text"}
    }
}

# None of these stops a run, so every run prints them all.
set warnings {
    open_project {
        {HLS 200-2182} "This kind of project is for scripts, and the IDE will not list it."
        {HLS 200-483 HLS 200-1610 HLS 200-40 HLS 200-2053} "A setting was replaced, or is unused."
    }
    csynth_design {
        {HLS 207-5292 HLS 207-721 HLS 207-5286 HLS 207-4827 HLS 207-4840 HLS 207-5169 HLS 207-5301
         HLS 200-1986 HLS 200-1995} "The source has an oddity."
        {HLS 207-5528 HLS 207-5533 HLS 207-5536 HLS 207-5538 HLS 207-5539 HLS 207-5542 HLS 207-5546
         HLS 207-5554 HLS 207-5555 HLS 207-5557 HLS 207-5571 HLS 207-5572 HLS 214-142 HLS 214-172
         HLS 214-242 HLS 214-250 HLS 214-253 HLS 214-366 HLS 200-631 BIND 205-102}
            "A pragma is old, or does not suit its variable."
        {HLS 200-932 HLS 200-936 HLS 214-110 XFORM 203-561} "A loop's bounds are not constant."
        {HLS 207-1017 HLS 207-5517 HLS 207-5552 HLS 207-5558 HLS 207-5566 HLS 207-5570 HLS 207-5584
         HLS 214-189 HLS 214-238 HLS 214-322 HLS 214-385 HLS 214-414 HLS 214-450 SYN 201-303}
            "A pragma has no effect here."
        {HLS 207-5556 HLS 214-104 HLS 214-109 HLS 214-111 HLS 214-113 HLS 214-114 HLS 214-169
         XFORM 203-713} "This dataflow region is not in the canonical form."
        {HLS 200-471} "Dataflow form checks counted 1 issue(s)."
        {HLS 214-273} "The launch of an hls::task is inlined into a dataflow region."
        {HLS 214-475 HLS 200-657} "A channel feeds back in the dataflow region."
        {HLS 200-786} "The top is dataflow-on-top under ap_ctrl_hs, so calls will not overlap."
        {HLS 200-1449} "A process follows another and reads an argument (see the dataflow viewer)."
        {HLS 200-805 HLS 200-656 HLS 200-1614} "This stream or process might deadlock."
        {HLS 200-1018 HLS 200-1020} "A deeper FIFO would be faster and avoid deadlocks."
        {HLS 200-2049 HLS 200-1946 HLS 200-960 ANALYSIS 214-52} "Look at this loop's dependences."
        {HLS 214-167 SYNCHK 200-23 SYNCHK 200-77 SYNCHK 200-78 RTMG 210-274} "Look at this variable."
        {HLS 200-886 HLS 200-887} "The clock period was given up to keep the II (II=1)."
        {HLS 200-871 HLS 200-1015} "The estimated clock period is over its budget."
        {HLS 200-1016} "The longest path follows.\n\t'add' operation (2.5 ns)"
        {SYN 201-103 SYN 201-107} "A function was renamed."
        {RTGEN 206-101} "A register has a value at power-on."
    }
    cosim_design {
        {HLS 200-626} "Not every port is read in the first cycle."
        {COSIM 212-369} "A port's depth may be too small, and the simulation could freeze."
        {XSIM 43-3431 XSIM 43-4099 XSIM 43-4468 Simtcl 6-197 VRFC 10-3609}
            "The simulator remarks on its own files."
    }
    export_design {
        {IP_Flow 19-4832 IP_Flow 19-4995 Common 17-210 Common 17-1496 IMPL 213-201}
            "A name is long, or a command is old."
    }
    create_project {
        {Board 49-26} "Some board's part is not installed."
        {IP_Flow 19-1663 IP_Flow 19-2248 IP_Flow 19-474 IP_Flow 19-3331 IP_Flow 19-3553
         filemgmt 56-2 filemgmt 20-922 Project 1-509} "Look at the folders of IP."
    }
    validate_bd_design {
        {BD 41-176 BD 41-927 BD 41-1661 BD 5-233 BD 5-236 IP_Flow 19-529}
            "An optional port or property is absent."
    }
    synth_design {
        {Synth 8-7129 Synth 8-7071 Synth 8-7023 Synth 8-3848 Synth 8-3295 Synth 8-689}
            "A port is not connected."
        {Synth 8-6014 Synth 8-3332 Synth 8-3936 Synth 8-5785} "An unused register was removed."
        {Synth 8-11014 Synth 8-11067 Synth 8-5396 Synth 8-589 Synth 8-9501 Vivado_Tcl 4-919
         Vivado_Tcl 4-921} "AMD's own IP has an oddity."
        {Synth 8-7080 Vivado 12-7122} "A faster way to build does not apply."
    }
    route_design {
        {DRC 23-814 Timing 38-242 Route 35-197 Route 35-198} "A port has no place or clock source."
        {DRC DPIP-2 DRC DPOP-3 DRC DPOP-4 DRC PDCN-1569 DRC DPREG-7 DRC RTSTAT-10}
            "A cell could be used better."
        {Power 33-332 Opt 31-1131 Constraints 18-8777} "An estimate or an optimisation is limited."
    }
}

# The errors that end a step, by fault.
set errors {
    synthesis {
        {HLS 214-134} "Pointer to pointer"
        {HLS 207-59 HLS 207-740 HLS 207-812 HLS 207-1398 HLS 207-2346 HLS 207-3325 HLS 207-3339
         HLS 207-3776 HLS 207-5482 HLS 207-5508 HLS 207-7 HLS 207-813 HLS 207-1186 HLS 207-1213
         HLS 207-1219 HLS 207-1222 HLS 207-1237 HLS 207-1263 HLS 207-1276 HLS 207-2297 HLS 207-2328
         HLS 207-2359 HLS 207-2493 HLS 207-2576 HLS 207-2706 HLS 207-2981 HLS 207-3335 HLS 207-3340
         HLS 207-3430 HLS 207-3431 HLS 207-3557 HLS 207-3701 HLS 207-3729 HLS 207-3734 HLS 207-3777
         HLS 207-3801 HLS 207-3955 HLS 207-4840 HLS 207-5512} "The source does not compile."
        {HLS 214-135 HLS 214-157 HLS 214-194 HLS 214-208 HLS 214-256 HLS 214-274 HLS 214-341
         HLS 214-389} "The source cannot become hardware."
        {HLS 200-1715} "The front end stopped."
    }
    dataflow {
        {HLS 200-471 HLS 200-968 HLS 200-506 HLS 200-1937 HLS 200-1939 HLS 200-1943}
            "The dataflow region breaks a rule."
        {HLS 200-103 HLS 200-70} "Synthesis stopped."
    }
    no-part {{HLS 200-1023 HLS 200-1912 HLS 200-101} "The part is not installed."}
    packaging {
        {IMPL 213-68 IP_Flow 19-3428 BD 41-1712 BD 5-7} "The IP could not be made."
        {Project 1-208 Runs 36-378 Vivado 12-13638 HLS 200-478} "Vivado stopped."
    }
    csim {{SIM 211-100 SIM 211-107} "The C simulation failed."}
    cosim-bench {
        {COSIM 212-317 COSIM 212-321 COSIM 212-331 COSIM 212-366 COSIM 212-379}
            "The bench could not be built or run."
        {COSIM 212-359 COSIM 212-360 COSIM 212-320 COSIM 212-5} "The bench failed on the C++."
        {COSIM 212-4} "*** C/RTL co-simulation finished: FAIL ***"
    }
    mismatch {
        {COSIM 212-361 COSIM 212-362} "The bench failed on the RTL's results."
        {COSIM 212-4} "*** C/RTL co-simulation finished: FAIL ***"
    }
    deadlock {
        {COSIM 212-361} "The bench failed on the RTL's results."
        {HLS 200-742} "Deadlock detected in co-simulation"
    }
    too-large {
        {DRC UTLZ-1 DRC CIPS-1} "The design does not fit the part."
        {Vivado_Tcl 4-23 Common 17-39} "Placement did not run."
    }
}

proc warn {command} {
    if {[dict exists $::warnings $command]} {say WARNING [dict get $::warnings $command]}
}
proc stop {name} {
    say ERROR [dict get $::errors $name]
    error ""
}
