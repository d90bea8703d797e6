#include <sstream>

#include "tests/client/imported.hpp"

namespace skulk::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// A clockwise ring of longitudes and latitudes.
std::string block(double west, double south, double east, double north) {
  std::ostringstream text;
  text.precision(14);
  text << "[[" << west << ',' << south << "],[" << west << ',' << north << "],[" << east << ','
       << north << ",12],[" << east << ',' << south << "],[" << west << ',' << south << "]]";
  return text.str();
}

std::string building(const std::string& rings, const std::string& tag = "yes") {
  return R"({"type": "Feature", "properties": {"building": ")" + tag +
         R"("}, "geometry": {"type": "Polygon", "coordinates": [)" + rings + "]}}";
}

std::string town(const std::string& features) {
  return "{\"type\": \"FeatureCollection\",\n\"features\": [\n" + features + "]}\n";
}

class GeoJson : public Importing {
 protected:
  GeoJson() : Importing("a.geojson") {}

  const std::string hut = town(building(block(121, 59.999, 121.002, 60.001)));
};

TEST_F(GeoJson, ProjectsToMetresRoundTheOriginThatItRecords) {
  const v1::Environment level = load(hut);

  EXPECT_NEAR(level.geo_origin().longitude(), 121.001, 1e-12);
  EXPECT_NEAR(level.geo_origin().latitude(), 60, 1e-12);
  // At 60 degrees north on WGS 84, a degree is 55,800 m east and 111,412 m north.
  EXPECT_NEAR(level.bounds().max().x(), 55.800 + 10, 0.005);
  EXPECT_NEAR(level.bounds().min().y(), -111.412 - 10, 0.005);
  EXPECT_EQ(obstacles_over(level, 55.79, 111.4), 1);
  EXPECT_EQ(obstacles_over(level, 55.81, 111.4), 0);
}

TEST_F(GeoJson, PutsEastAtXAndNorthAtY) {
  const std::string wedge = building("[[0,0],[0.002,0],[0,0.002],[0,0]]");
  EXPECT_EQ(sketch(load(town(wedge)), 90), "##./#../...");
}

TEST_F(GeoJson, SpansTheDateLine) {
  const v1::Environment level = load(town(building(block(179.999, 0, -179.997, 0.001))));
  EXPECT_NEAR(level.geo_origin().longitude(), -179.999, 1e-9);
  EXPECT_NEAR(level.bounds().max().x(), 222.639 + 10, 0.005);
}

TEST_F(GeoJson, MergesNeighboursAndKeepsCourtyardsAndRoofs) {
  const v1::Environment level =
      load(town(building(block(0, 0, 0.003, 0.003) + "," + block(0.001, 0.001, 0.002, 0.002)) +
                "," + building(block(0.0030001, 0.001, 0.004, 0.002)) + "," +
                building(block(0.003, 0, 0.004, 0.0005), "roof")));

  ASSERT_EQ(level.obstacles_size(), 2) << "a slit of 1 cm is no street";
  EXPECT_EQ(level.obstacles(0).kind(), v1::OBSTACLE_KIND_WALL);
  EXPECT_EQ(level.obstacles(0).holes_size(), 1);
  EXPECT_EQ(level.obstacles(1).kind(), v1::OBSTACLE_KIND_OVERHEAD);
}

TEST_F(GeoJson, TakesEveryPolygonAndPassesOverTheRest) {
  const std::string features =
      R"({"type": "Feature", "properties": null, "geometry": null},
         {"type": "Feature", "geometry": {"type": "GeometryCollection", "geometries": [
           {"type": "LineString", "coordinates": [[9, 9], [8, 8]]},
           {"type": "MultiPolygon", "coordinates": [[)" +
      block(0, 0, 0.001, 0.001) + "],[" + block(0.002, 0, 0.003, 0.001) + "]]}]}}";
  EXPECT_EQ(load(town(features)).obstacles_size(), 2);
}

TEST_F(GeoJson, ReadsTheSameHoweverItWasSaved) { expect_same_however_saved(hut); }

TEST_F(GeoJson, NamesThePlaceAndTheCause) {
  EXPECT_THAT(refusal(hut.substr(0, 100)), StartsWith("line 3: not valid JSON"));
  EXPECT_EQ(
      refusal(town(building(block(60, 121, 61, 122)))),
      "features[0].geometry.coordinates[0][0]: needs [longitude, latitude] in WGS 84 degrees, "
      "has [60, 121]");
  EXPECT_THAT(refusal(town(building("[[0,0],[1,null],[1,1]]"))), HasSubstr("[0][1]: needs"));
  EXPECT_THAT(refusal(town(building("[[0,0],[1,1],[0,0]]"))), HasSubstr("needs 3 corners, has 2"));
  EXPECT_EQ(refusal(replaced(hut, "geometry", "shape")),
            "features[0]: needs the member \"geometry\"");
  EXPECT_THAT(refusal(replaced(hut, "Polygon", "Blob")), HasSubstr("\"Blob\" is no type"));
  EXPECT_EQ(refusal(town("")), "has no Polygon or MultiPolygon");
  EXPECT_THAT(refusal(town(building(block(0, 0, 4, 1)))), HasSubstr("limit of 200 km"));
  std::string nest = hut;
  for (int i = 0; i < 20; ++i) nest = town(nest);
  EXPECT_THAT(refusal(nest), HasSubstr("nested more than 16 deep"));
}

}  // namespace
}  // namespace skulk::test
