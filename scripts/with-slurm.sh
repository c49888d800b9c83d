#!/bin/sh
# Runs a command beside a one-node Slurm on loopback, from Debian's slurm-wlm and munge. The
# daemons belong to this user, keep everything in a scratch folder, and end with the command.
set -eu
PATH="$PATH:/usr/sbin"
folder=$(mktemp -d)
chmod 755 "$folder"
daemons=
trap 'kill $daemons 2>/dev/null; wait; rm -rf "$folder"' EXIT
trap 'exit 1' INT TERM
host=$(hostname -s)
port=${SLURM_TEST_PORT:-16817}

export SLURM_CONF="$folder/slurm.conf"
cat >"$SLURM_CONF" <<CONF
ClusterName=touchstone
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=$port
SlurmdPort=$((port + 1))
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=test Nodes=ALL Default=YES State=UP
CONF

start() {
    "$@" >"$folder/$1.log" 2>&1 &
    daemons="$daemons $!"
}

# await CONDITION...: for up to half a minute.
await() {
    for _ in $(seq 150); do
        "$@" && return
        sleep 0.2
    done
    echo "Slurm did not start:" >&2
    tail "$folder"/*.log >&2
    exit 1
}

mkdir "$folder/state" "$folder/spool"
mungekey --create --keyfile "$folder/munge.key"
start munged --foreground --force --key-file "$folder/munge.key" --socket "$folder/munge.socket" \
    --pid-file "$folder/munged.pid" --seed-file "$folder/munge.seed"
await test -S "$folder/munge.socket"
start slurmctld -D
start slurmd -D -N "$host"
await sh -c 'sinfo --noheader --format=%t 2>/dev/null | grep -qx idle'
"$@"
