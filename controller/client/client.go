// Package client is the typed Go client for Ballast's API.
package client

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/gentype"
	"k8s.io/client-go/rest"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Client reaches Ballast's API in one cluster.
type Client struct {
	rest rest.Interface
}

// Rollouts offers Create, Get, List, Watch, Update, UpdateStatus, Patch and Delete.
type Rollouts = gentype.ClientWithList[*v1alpha1.Rollout, *v1alpha1.RolloutList]

// New returns a client for the cluster that config describes.
func New(config *rest.Config) (*Client, error) {
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		return nil, err
	}
	config = rest.CopyConfig(config)
	config.GroupVersion = &v1alpha1.GroupVersion
	config.APIPath = "/apis"
	config.ContentType = runtime.ContentTypeJSON
	config.AcceptContentTypes = runtime.ContentTypeJSON
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	restClient, err := rest.RESTClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("building the client: %w", err)
	}
	return &Client{rest: restClient}, nil
}

// Rollouts returns the Rollouts of a namespace. With "" it lists and watches all namespaces.
func (c *Client) Rollouts(namespace string) *Rollouts {
	return resource[v1alpha1.Rollout, v1alpha1.RolloutList](c, "rollouts", namespace)
}

// AnalysisRuns returns the AnalysisRuns of a namespace. With "" it lists and watches all namespaces.
func (c *Client) AnalysisRuns(namespace string) *gentype.ClientWithList[*v1alpha1.AnalysisRun, *v1alpha1.AnalysisRunList] {
	return resource[v1alpha1.AnalysisRun, v1alpha1.AnalysisRunList](c, "analysisruns", namespace)
}

// AnalysisTemplates returns the AnalysisTemplates of a namespace. With "" it lists and watches all namespaces.
func (c *Client) AnalysisTemplates(namespace string) *gentype.ClientWithList[*v1alpha1.AnalysisTemplate, *v1alpha1.AnalysisTemplateList] {
	return resource[v1alpha1.AnalysisTemplate, v1alpha1.AnalysisTemplateList](c, "analysistemplates", namespace)
}

// ClusterAnalysisTemplates returns the ClusterAnalysisTemplates.
func (c *Client) ClusterAnalysisTemplates() *gentype.ClientWithList[*v1alpha1.ClusterAnalysisTemplate, *v1alpha1.ClusterAnalysisTemplateList] {
	return resource[v1alpha1.ClusterAnalysisTemplate, v1alpha1.ClusterAnalysisTemplateList](c, "clusteranalysistemplates", "")
}

// Freezes returns the Freezes.
func (c *Client) Freezes() *gentype.ClientWithList[*v1alpha1.Freeze, *v1alpha1.FreezeList] {
	return resource[v1alpha1.Freeze, v1alpha1.FreezeList](c, "freezes", "")
}

type objectPointer[T any] interface {
	*T
	runtime.Object
	metav1.Object
}

type listPointer[L any] interface {
	*L
	runtime.Object
}

func resource[T, L any, PT objectPointer[T], PL listPointer[L]](c *Client, plural, namespace string) *gentype.ClientWithList[PT, PL] {
	return gentype.NewClientWithList(plural, c.rest, metav1.ParameterCodec, namespace,
		func() PT { return new(T) }, func() PL { return new(L) })
}
