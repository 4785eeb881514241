"""Lists of companies, users' aliases, and links between companies."""

from newsjury.formats.importers.base import Importer
from newsjury.formats.importers.reference import companies, links

IMPORTERS = (
    Importer("SEC ticker list", companies.is_sec_list, companies.read_sec_list),
    Importer("Indonesian listings", companies.is_idx_list, companies.read_idx_list),
    Importer("company links", links.is_link_list, links.read_links),
    Importer("company list", companies.is_company_list, companies.read_company_list),
)
