#!/usr/bin/env bash
# with-slurm.sh FOLDER COMMAND...: runs COMMAND beside a one-node Slurm whose state is in FOLDER,
# then waits for the jobs that it submitted. Needs root, and Debian's slurmctld, slurmd,
# slurm-client and munge. The daemons get a network of their own, which has only loopback.
set -euo pipefail
if [[ $$ != 1 ]]; then
  exec unshare --net --uts --pid --mount-proc --kill-child bash "$0" "$@"
fi
folder=$1
ip link set lo up
# Slurm looks up no IPv4 address on a machine whose only one is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
hostname localhost

mkdir -p "$folder"/{state,spool}
(umask 077 && head -c 128 /dev/urandom >"$folder/munge.key")
munged --force --key-file="$folder/munge.key" --socket="$folder/munge" \
  --pid-file="$folder/munge.pid" --log-file="$folder/munge.log" --seed-file="$folder/munge.seed"

export SLURM_CONF=$folder/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$folder/munge
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=4096
PartitionName=all Nodes=ALL Default=YES State=UP
CONF
slurmctld
slurmd
for _ in {1..60}; do
  [[ $(sinfo --noheader --format=%t) != idle ]] || break
  sleep 1
done

"${@:2}"
while [[ -n $(squeue --noheader) ]]; do sleep 1; done
