#include "catalog/origin.h"

void
sa_json_origin(SaJson *json, const SaCatalog *catalog)
{
    sa_json_open(json, "provider", '{', TRUE);
    sa_json_text(json, "name", catalog->dialect.engine);
    sa_json_text(json, "version", catalog->provider_version);
    sa_json_count(json, "abi", catalog->abi);
    sa_json_text(json, "module_sha256", catalog->module_sha256);
    sa_json_text(json, "client_library", catalog->client_library);
    sa_json_close(json, '}');
    sa_json_open(json, "server", '{', TRUE);
    sa_json_text(json, "engine", catalog->dialect.server);
    sa_json_text(json, "version", catalog->server_version);
    sa_json_text(json, "identity", catalog->identity);
    sa_json_text(json, "charset", catalog->dialect.charset);
    sa_json_close(json, '}');
}

gboolean
sa_origin_read(const SaNode *object, SaCatalog *catalog)
{
    const SaNode *provider = sa_node_get(object, "provider");
    const SaNode *server = sa_node_get(object, "server");

    catalog->dialect.engine = sa_catalog_text(catalog, sa_node_text(provider, "name"));
    catalog->provider_version = sa_catalog_text(catalog, sa_node_text(provider, "version"));
    catalog->abi = (guint)sa_node_count(provider, "abi");
    catalog->module_sha256 = sa_catalog_text(catalog, sa_node_text(provider, "module_sha256"));
    catalog->client_library = sa_catalog_text(catalog, sa_node_text(provider, "client_library"));
    sa_catalog_set_server(catalog, sa_node_text(server, "engine"), sa_node_text(server, "version"),
                          sa_node_text(server, "identity"), sa_node_text(server, "charset"));
    return catalog->dialect.engine && catalog->dialect.server;
}
