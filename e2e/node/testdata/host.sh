# Makes the new namespaces look like a host. The argument is the API server's address.
set -eu
hostname node
mount --make-rshared /
for dir in /run /tmp /var/lib /var/log; do mount -t tmpfs tmpfs $dir; done

# With the API server's cluster IP on the node, pods reach it without kube-proxy.
ip link set lo up
ip address add "$1"/32 dev lo

# Without a MAC address of its own, a bridge changes it as pods come and go, and their packets get lost.
ip link add pods address 02:00:00:00:00:01 type bridge
ip address add 10.244.0.1/24 dev pods
ip link set pods up
