package dashboard

import (
	"net/http"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/signin"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

var (
	listRollouts    = right{verb: "list", group: v1alpha1.GroupVersion.Group, resource: "rollouts"}
	getRollout      = right{verb: "get", group: v1alpha1.GroupVersion.Group, resource: "rollouts"}
	patchSpec       = right{verb: "patch", group: v1alpha1.GroupVersion.Group, resource: "rollouts"}
	patchStatus     = right{verb: "patch", group: v1alpha1.GroupVersion.Group, resource: "rollouts", subresource: "status"}
	listReplicaSets = right{verb: "list", group: "apps", resource: "replicasets"}
)

// viewer is the store as one person may see it. Pages get their Rollouts only from here, so that no count, search or feed tells of others.
type viewer struct {
	store *store
	// restricted is false for the kubeconfig's user, who has read the whole store. That one has no name, and does not expire.
	restricted bool
	name       string
	expires    time.Time
	// rights are by cluster.
	rights map[string]*rights
}

func (d *Dashboard) viewerOf(request *http.Request) *viewer {
	session := signin.SessionOf(request)
	if known, ok := d.viewers.Load(session.IDToken); ok {
		return known.(*viewer)
	}
	v := &viewer{store: d.store, restricted: d.options.SignIn != nil, name: session.Name, expires: session.Expires, rights: map[string]*rights{}}
	for _, c := range d.store.clusters {
		v.rights[c.Name] = newRights(func() (Account, error) { return c.As(session.IDToken) }, d.options.recheck)
	}
	known, _ := d.viewers.LoadOrStore(session.IDToken, v)
	if v.restricted {
		time.AfterFunc(time.Until(v.expires), func() { d.viewers.Delete(session.IDToken) })
	}
	return known.(*viewer)
}

// scope is what a viewer may list in a cluster.
type scope struct {
	all        bool
	namespaces map[string]bool
}

// visible returns the Rollouts that the viewer may list, sorted by name.
func (v *viewer) visible() ([]*rollout, []link) {
	scopes, links := make([]scope, len(v.store.clusters)), make([]link, len(v.store.clusters))
	var asking sync.WaitGroup
	for i, c := range v.store.clusters {
		asking.Go(func() { scopes[i], links[i] = v.scopeIn(c) })
	}
	asking.Wait()
	rollouts := v.store.all()
	for i, in := range scopes {
		if !in.all {
			rollouts = slices.DeleteFunc(rollouts, func(r *rollout) bool { return r.key.cluster == links[i].Cluster && !in.namespaces[r.key.namespace] })
		}
	}
	return rollouts, links
}

func (v *viewer) scopeIn(c *followed) (scope, link) {
	l, all := v.reach(c)
	in := scope{all: all, namespaces: map[string]bool{}}
	if all || l.Unreviewed != "" {
		return in, l
	}
	var wanted []right
	for _, namespace := range v.store.namespaces(c) {
		wanted = append(wanted, listRollouts.on(namespace, ""))
	}
	for i, answer := range v.rights[c.Name].check(sweepPeriods, wanted...) {
		if answer.allowed {
			in.namespaces[wanted[i].namespace] = true
		} else if answer.err != nil {
			l.Unreviewed = errNoAnswer.Error() // the error may name the namespace
		}
	}
	return in, l
}

// reach returns the state of a cluster for the viewer, and whether they may list all of it.
func (v *viewer) reach(c *followed) (l link, all bool) {
	l = v.store.link(c)
	if !v.restricted {
		return l, true
	}
	answer := v.rights[c.Name].check(1, listRollouts.on(c.Namespace, ""))[0]
	if apierrors.IsUnauthorized(answer.err) {
		l.Unreviewed = "its API server does not accept your sign-in; it must trust the dashboard's provider and client, and your email must be verified"
	} else if answer.err != nil {
		l.Unreviewed = answer.err.Error()
	}
	return l, answer.allowed
}

// get returns nil alike for a Rollout that is missing and for one that the viewer may not read.
func (v *viewer) get(k key) (*rollout, link) {
	c := v.store.cluster(k.cluster)
	if c == nil {
		return nil, link{Cluster: k.cluster, Listed: true}
	}
	l, all := v.reach(c)
	r := v.store.get(k)
	if r == nil || all || slices.ContainsFunc(v.rights[c.Name].check(1, listRollouts.on(k.namespace, ""), getRollout.on(k.namespace, k.name)), isAllowed) {
		return r, l
	}
	return nil, l
}

func isAllowed(v verdict) bool { return v.allowed }

// beside returns the Rollouts in the namespace of one, if the viewer may list them.
func (v *viewer) beside(r *rollout) []*rollout {
	if v.restricted && !v.rights[r.Cluster].check(1, listRollouts.on(r.Namespace, ""))[0].allowed {
		return nil
	}
	return slices.DeleteFunc(v.store.all(), func(other *rollout) bool { return other.key.namespace != r.Namespace || other.key.cluster != r.Cluster })
}

// lacks returns the rights for commands that the API server denies. One that is in doubt is not among them, so that Abort stays.
func (v *viewer) lacks(r *rollout) (lacking []right) {
	general := []right{getRollout, patchSpec, patchStatus, listReplicaSets}
	wanted := []right{getRollout.on(r.Namespace, r.Name), patchSpec.on(r.Namespace, r.Name), patchStatus.on(r.Namespace, r.Name), listReplicaSets.on(r.Namespace, "")}
	for i, answer := range v.rights[r.Cluster].check(1, wanted...) {
		if answer.denied {
			lacking = append(lacking, general[i])
		}
	}
	return lacking
}
