"""The API's metrics. A route's label is its pattern, never the path that was asked for."""

from prometheus_client import Counter, Gauge

REQUESTS = Counter("newsjury_api_requests_total", "Requests answered.", ["route", "status"])
STREAMS = Gauge("newsjury_api_streams", "Clients that hold the event stream open.")
STREAM_RESETS = Counter("newsjury_api_stream_resets_total", "Readers told that they missed events.")
SLOW_STREAMS = Counter("newsjury_api_slow_streams_total", "Stream clients dropped for not reading.")
CACHE_UP = Gauge("newsjury_api_cache_up", "1 while the API can reach Redis.")
