# Commands that record their calls in calls.txt, and reject what they do not know.
set standins [file dirname [file normalize [info script]]]
set done {}
source $standins/messages.tcl

proc fault {name} {expr {[info exists ::env(STANDIN_FAULT)] && $::env(STANDIN_FAULT) eq $name}}
proc need {args} {
    foreach name $args {if {$name ni $::done} {error "this needs $name first"}}
}
proc need_files {paths} {
    foreach path $paths {if {![file isfile $path]} {error "no file $path"}}
}
proc put {path text} {
    if {[fault "lose [file tail $path]"]} return
    if {[fault "cut [file tail $path]"]} {set text [string range $text 0 99]}
    file mkdir [file dirname $path]
    set channel [open $path w]
    puts -nonewline $channel $text
    close $channel
}
proc get {path} {
    set channel [open $path]
    try {read $channel} finally {close $channel}
}

# `options` maps each option to `flag`, `any` or its values. The body sees $words and $given.
proc command {name count options {body {}}} {
    proc $name {args} "lassign \[parse [list $name $count $options] \$args\] words given\n$body"
}

proc parse {name count options arguments} {
    set channel [open calls.txt a]
    puts $channel [join [list $name {*}[lmap a $arguments {regsub -all {\s+} $a { }}]] \t]
    close $channel
    lassign {} words given
    while {[llength $arguments]} {
        set arguments [lassign $arguments word]
        if {![string match -* $word]} {
            lappend words $word
        } elseif {![dict exists $options $word]} {
            error "$name: unknown option $word"
        } elseif {[set allowed [dict get $options $word]] eq "flag"} {
            dict set given $word 1
        } else {
            set arguments [lassign $arguments value]
            if {$allowed ne "any" && $value ni $allowed} {error "$name: bad $word $value"}
            dict set given $word $value
        }
    }
    if {[llength $words] ni $count} {error "$name: wrong number of arguments"}
    lappend ::done $name
    warn $name
    list $words $given
}

# A real .xo is a zip file with the kernel's description in it.
proc write_xo {path top description} {
    put xo/$top/kernel.xml $description
    exec $::env(STANDIN_PYTHON) -m zipfile -c $path xo/$top
}
