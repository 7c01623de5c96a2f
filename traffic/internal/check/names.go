package check

import (
	"strings"

	"github.com/zalando/skipper/eskip"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Unfamiliar lists the predicates and filters of the routes at path that Skipper does not come with.
// They may be misspelt, or belong to a newer Skipper or a custom build.
func Unfamiliar(path *field.Path, routes ...*eskip.Route) (names []k8s.Field[string]) {
	for _, route := range routes {
		for _, p := range route.Predicates {
			if !standardPredicates.Has(p.Name) {
				names = append(names, k8s.Field[string]{Value: p.Name, Path: path})
			}
		}
		for _, f := range route.Filters {
			if !standardFilters.Has(f.Name) {
				names = append(names, k8s.Field[string]{Value: f.Name, Path: path})
			}
		}
	}
	return names
}

// Skipper lists its names only in registries that would link the whole proxy. A test compares these with its source.
var (
	standardPredicates = sets.New(strings.Fields(`
		After Before Between ClientIP ContentLengthBetween Cookie Cron False ForwardedHost ForwardedProtocol Header
		HeaderRegexp HeaderSHA256 Host HostAny JWTPayloadAllKV JWTPayloadAllKVRegexp JWTPayloadAnyKV JWTPayloadAnyKVRegexp
		Method Methods Path PathRegexp PathSubtree QueryParam Shutdown Source SourceFromLast Tee Traffic TrafficSegment
		True Weight`)...)

	standardFilters = sets.New(strings.Fields(`
		absorb absorbSilent accessLogDisabled admissionControl annotate apiUsageMonitoring appendContextRequestHeader
		appendContextResponseHeader appendRequestHeader appendResponseHeader auditLog awsSigv4 backendBandwidth
		backendChunks backendIsProxy backendLatency backendRatelimit backendTimeout bandwidth basicAuth bearerinjector
		blockContent blockContentHex chunks clientRatelimit clusterClientRatelimit clusterLeakyBucketRatelimit
		clusterRatelimit comment compress consecutiveBreaker consistentHashBalanceFactor consistentHashKey
		copyRequestHeader copyResponseHeader corsOrigin decompress disableAccessLog disableBreaker disableRatelimit
		dropQuery dropRequestCookie dropRequestHeader dropResponseCookie dropResponseHeader enableAccessLog
		endpointCreated fadeIn fifo fifoWithBody flowId forwardToken forwardTokenField grantCallback grantClaimsQuery
		grantLogout headerToQuery healthcheck histogramRequestLatency histogramResponseLatency inlineContent
		inlineContentIfStatus jsCookie jwtMetrics jwtValidation latency lifo lifoGroup localRatelimit logBody logHeader
		loopbackIfStatus lua modPath modRequestHeader modResponseHeader normalRequestLatency normalResponseLatency
		oauthGrant oauthOidcAllClaims oauthOidcAnyClaims oauthOidcUserInfo oauthTokeninfoAllKV oauthTokeninfoAllScope
		oauthTokeninfoAnyKV oauthTokeninfoAnyScope oauthTokeninfoValidate oauthTokenintrospectionAllClaims
		oauthTokenintrospectionAllKV oauthTokenintrospectionAnyClaims oauthTokenintrospectionAnyKV oidcClaimsQuery
		opaAuthorizeRequest opaAuthorizeRequestWithBody opaServeResponse opaServeResponseWithReqBody originMarker
		preserveHost queryToHeader randomContent rateBreaker ratelimit ratelimitFailClosed readTimeout redirect redirectTo
		redirectToLower repeatContent repeatContentHex requestCookie requestCopyHeader requestHeader responseCookie
		responseCopyHeader responseHeader rfcHost rfcPath secureOauthTokenintrospectionAllClaims
		secureOauthTokenintrospectionAllKV secureOauthTokenintrospectionAnyClaims secureOauthTokenintrospectionAnyKV sed
		sedDelim sedRequest sedRequestDelim setContextRequestHeader setContextResponseHeader setDynamicBackendHost
		setDynamicBackendHostFromHeader setDynamicBackendScheme setDynamicBackendSchemeFromHeader setDynamicBackendUrl
		setDynamicBackendUrlFromHeader setFastCgiFilename setPath setQuery setRequestHeader setRequestHeaderFromSecret
		setResponseHeader stateBagToTag static status stripQuery tarpit tee teeLoopback teenf tlsPassClientCertificates
		tracingBaggageToTag tracingSpanName tracingTag tracingTagFromResponse tracingTagFromResponseIfStatus
		uniformRequestLatency uniformResponseLatency unknownRatelimit unverifiedAuditLog webhook wrapContent
		wrapContentHex writeTimeout xforward xforwardFirst`)...)
)
